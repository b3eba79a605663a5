import * as z from "zod";
import type { Stick } from "../room/types.js";
import { artifactsMax, handoffTextMax } from "../shared/limits.js";
import { stickAt } from "../shared/places.js";
import { Refusal } from "../shared/refusal.js";
import { defineCommand, forAnyone, forOperator, type ServerContext } from "./command.js";
import { text } from "./fields.js";

const note = (description: string) => z.string().max(handoffTextMax).meta({ description, value: "TEXT" });

const checkoutField = text("NAME", "The stick of this member's checkout. Default: where you are. Operator only.");

/** The checkout whose stick is meant. */
async function checkoutMeant({ room, team, caller, place }: ServerContext, name?: string): Promise<string> {
  if (name === undefined) return team.site.turns.checkoutOf(caller.member, place);
  if (caller.member.kind !== "operator") throw new Refusal("Only the operator may give --in. Leave it out.");
  return team.site.turns.checkoutOf(await room.memberNamed(name));
}

const stickTake = defineCommand({
  ...forAnyone,
  name: "stick take",
  summary: "Ask for the stick, the right to change files. If it is held, you are queued.",
  input: z.strictObject({
    reason: note("Take it over from a holder that is not working, for this reason.").optional(),
    in: checkoutField,
  }),
  tool: [],
  isRepeatable: true,
  async run(context, { reason, in: name }) {
    const { room, caller, team } = context;
    const member = caller.member.id;
    const checkout = await checkoutMeant(context, name);
    // Changes since the last turn get their number before this one does.
    await team.site.turns.catchUp(checkout);
    if (reason !== undefined) await checkHolderRests(context);
    const taking = await (caller.member.kind === "operator"
      ? room.takeAt(checkout)
      : reason === undefined
        ? room.take(member)
        : room.takeOver({ member, reason }));
    if (taking.state === "queued") {
      const waiting = caller.agent ? "End your turn: you are woken" : "Wait with inbox: a message comes";
      return { ...taking, next: `Do not edit. ${waiting} when it is yours.` };
    }
    // Whoever has no hook to hold its first edit back starts as soon as it has this answer.
    await team.site.turns.opened(taking.turn!);
    return { ...taking, next: "You may edit now." };
  },
  show: ({ state, turn, holder }) =>
    state === "granted" ? `Stick granted: turn ${turn} is yours.` : `You are queued. ${holder} holds the stick.`,
});

/** An edit that a working holder has begun would land in the next turn. */
async function checkHolderRests({ room, team, caller: { member } }: ServerContext): Promise<void> {
  const holding = (await room.holdings()).find(({ checkout }) => checkout === member.checkout);
  if (member.kind === "operator" || holding?.holder === member.id) return;
  const holder = team.agents.find((agent) => agent.member.id === holding?.holder);
  if (holder?.tracker.look().state !== "working") return;
  throw new Refusal(`${holder.member.name} is working, so it keeps the stick. Call stick_take to queue, or ask it.`);
}

const showHolder = ({ holder }: Stick): string => (holder ? `${holder} holds the stick now.` : "The stick is free.");

const stickPass = defineCommand({
  ...forAnyone,
  name: "stick pass",
  summary: "Give up the stick and tell the next writer where the work stands. It wakes them.",
  input: z.strictObject({
    to: text("NAME", "Who writes next. Default: the longest waiter, or nobody."),
    status: note("What is done, and what you checked."),
    next_action: note("What the next holder should do first."),
    artifacts: z
      .array(z.string().max(1000))
      .max(artifactsMax)
      .optional()
      .meta({ description: "Files to look at.", value: "PATH..." }),
    in: checkoutField,
  }),
  tool: ["to", "status", "next_action", "artifacts"],
  operatorDefaults: { status: "The operator hands you the stick.", next_action: "Go on with your task." },
  isRepeatable: true,
  async run(context, { artifacts = [], in: name, ...handoff }) {
    const {
      room,
      team,
      caller: { member },
    } = context;
    const { turns } = team.site;
    const path = await checkoutMeant(context, member.kind === "operator" ? (handoff.to ?? name) : name);
    const stick = await room.pass({
      member: member.id,
      path,
      artifacts,
      changed: await turns.changedBy(member.id, path),
      ...handoff,
    });
    // What is written after this answer belongs to the next turn.
    await turns.settled();
    const rest = stick.holder
      ? "If nothing else is left to do"
      : "Nobody was woken: if someone should go on, say so with their @name. Else";
    return { ...stick, next: `Do not edit any more. ${rest}, end your turn.` };
  },
  show: showHolder,
});

const stickDecline = defineCommand({
  ...forAnyone,
  name: "stick decline",
  summary: "Turn down a stick that was passed to you, or leave the queue. Its handoff goes to the next holder.",
  input: z.strictObject({ reason: note("Why. Whoever passed it is told.").optional() }),
  isRepeatable: true,
  run: async (context, { reason = "" }) =>
    context.room.decline({ member: context.caller.member.id, reason, path: await checkoutMeant(context) }),
  show: showHolder,
});

const stickNext = defineCommand({
  ...forOperator,
  name: "stick next",
  summary: "Move the stick on to the longest waiter, as from a holder that is blocked or limited.",
  positional: "[holder]",
  input: z.strictObject({
    holder: z.string().optional().meta({ description: "Default: the holder that needs you, else your checkout's." }),
  }),
  isRepeatable: true,
  async run({ room, team, ui, place }, { holder }) {
    const stuck = team.needy.filter(({ need }) => need!.holdsUp);
    const name = holder ?? (stuck.find((seat) => seat === ui.workspace.focused.seat) ?? stuck[0])?.name;
    const sticks = await room.sticks();
    const here = stickAt(sticks, place)!;
    const path = name === undefined || name === here.holder ? here.checkout : undefined;
    const checkout = path ?? sticks.find((stick) => stick.holder === name)?.checkout;
    // A checkout on another machine starts with that machine's name, and git here cannot read it.
    return room.passOn({
      holder: name,
      path,
      dirty: checkout?.startsWith("/") ? await team.site.turns.dirtyFiles(checkout).catch(() => null) : null,
    });
  },
  show: showHolder,
});

export const stickCommands = [stickTake, stickPass, stickDecline, stickNext];
