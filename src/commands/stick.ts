import * as z from "zod";
import { artifactsMax, handoffTextMax } from "../shared/limits.js";
import { defineCommand } from "./command.js";
import { nothing, text } from "./fields.js";

const note = (description: string) => z.string().max(handoffTextMax).meta({ description, value: "TEXT" });

export const stickTake = defineCommand({
  name: "stick take",
  summary: "Ask for the stick, the right to change files. Answers granted or queued. The operator gets it at once.",
  input: nothing,
  runs: "server",
  callers: "anyone",
  tool: [],
  async run({ room, caller }) {
    const taking = await room.take(caller.member.id);
    const next =
      taking.state === "granted" ? "You may edit now." : "Do not edit. End your turn: you are woken when it is yours.";
    return { ...taking, next };
  },
  show: ({ state, turn, holder }) =>
    state === "granted" ? `Stick granted: turn ${turn} is yours.` : `You are queued. ${holder} holds the stick.`,
});

export const stickPass = defineCommand({
  name: "stick pass",
  summary: "Give up the stick and tell the next writer where the work stands. It wakes them.",
  input: z.strictObject({
    to: text("NAME", "Who writes next. Default: the longest waiter."),
    status: note("What is done, and what you checked."),
    next_action: note("What the next holder should do first."),
    artifacts: z
      .array(z.string().max(1000))
      .max(artifactsMax)
      .optional()
      .meta({ description: "Files to look at.", value: "PATH..." }),
  }),
  runs: "server",
  callers: "anyone",
  tool: ["to", "status", "next_action", "artifacts"],
  operatorDefaults: { status: "The operator hands you the stick.", next_action: "Go on with your task." },
  run: ({ room, caller }, { artifacts = [], ...handoff }) =>
    room.pass({ member: caller.member.id, artifacts, ...handoff }),
  show: ({ holder }) => (holder ? `${holder} holds the stick now.` : "The stick is free."),
});
