// What a pane's border says of a checkout other than the room's own.

import { basename } from "node:path";
import type { Seat } from "../agents/seat.js";
import type { Team } from "../agents/team.js";
import { branchOf } from "../checkout/worktree.js";
import { checkoutOf } from "../shared/places.js";

/** The next turn's snapshot, which its edits wait for, gets to run git first. */
const afterTurnMs = 250;

/** An agent may switch branches, so the label is read again whenever a turn ends. */
export function keepLabels(team: Team): void {
  const labelAll = (): void => {
    // A checkout that has gone keeps its last label.
    for (const seat of team.seats) if (seat.occupant.kind !== "shell") label(team, seat).catch(() => {});
  };
  let timer: NodeJS.Timeout | undefined;
  team.site.room.listen((events) => {
    if (events.some(({ type }) => type === "joined")) labelAll();
    if (!events.some(({ type }) => type === "turn-ended")) return;
    clearTimeout(timer);
    timer = setTimeout(labelAll, afterTurnMs).unref();
  });
}

/** The branch, after the repository's name if that is another. */
async function label({ site }: Team, seat: Seat): Promise<void> {
  const [home, checkout] = [checkoutOf(site.cwd), checkoutOf(seat.occupant.cwd)];
  if (checkout === home) return;
  const origin = (await site.room.worktrees()).find(({ path }) => path === checkout)?.origin ?? checkout;
  seat.place = [origin !== home && basename(origin), await branchOf(checkout)].filter(Boolean).join(":") || "no branch";
  seat.update();
}
