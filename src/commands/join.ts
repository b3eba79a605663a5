import * as z from "zod";
import { defineCommand } from "./command.js";
import { text } from "./fields.js";
import { launchedText, upInput } from "./rooms.js";

const joinInput = z.strictObject({
  invite: z.string().meta({ description: "The link that invite printed there." }),
  name: text("NAME", "Your name in the room. Default: your login name."),
  ...upInput.shape,
});
export type JoinInput = z.output<typeof joinInput>;

export const join = defineCommand({
  name: "join",
  summary: "Host agents on this machine, in panes of your own, as members of a room that another machine serves.",
  positional: "<invite> [agents...]",
  input: joinInput,
  runs: "local",
  callers: "operator",
  run: (local, input) => local.join(input),
  show: (launched) => (launched ? launchedText(launched) : ""),
});
