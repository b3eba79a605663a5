// What the room says is another machine's word. Whatever of it is typed into a pane, names a file or goes to git is checked.
import * as z from "zod";
import type { AllowedName } from "../room/machines/allowed.js";
import { count, id, tree } from "./inputs.js";

const object = z.looseObject;

export const member = object({ id, name: z.string().regex(/^[\p{L}\p{N}_-]+$/u) });

export function answerShapes(isOwn: (checkout: string) => boolean): Partial<Record<AllowedName, z.ZodType>> {
  const checkout = z.string().refine(isOwn);
  const stick = object({ checkout });
  const turn = object({ turn: id, checkout, before: tree, after: tree });
  /** An earlier membership of the same person may have had other checkouts. */
  const only = (item: z.ZodType) =>
    z.array(z.unknown()).transform((items) => items.filter((each) => item.safeParse(each).success));
  return {
    join: member,
    outlook: object({ count }),
    handOver: object({ letters: z.array(object({ id })) }),
    sticks: only(stick),
    take: stick,
    holdings: only(object({ path: checkout })),
    unfinishedTurns: only(object({ turn: id, checkout, before: tree })),
    checkoutsWithAgents: only(checkout),
    checkoutPath: checkout,
    baseline: object({ tree, stray: object({ before: tree }).optional() }),
    turns: only(turn),
    turnNumbered: turn,
    inTurnOrder: z.array(turn),
    // A worker's name is that of a folder and a branch, and chooses among the settings of agents.
    openOrders: only(
      object({
        id,
        name: z.string().regex(/^worker(-\d+){1,2}$/),
        repository: z.string(),
        provider: z.string(),
        model: z.string().nullable(),
        base: z.string(),
      }),
    ),
    forgetOldSnapshots: z.array(tree),
  };
}
