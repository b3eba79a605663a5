// Fields that several commands share. `value` is the word that help shows for a flag's value; in [ ], it is optional.
import * as z from "zod";
import { historyPageMax, idempotencyKeyMax, messageBytesMax } from "../shared/limits.js";

export const nothing = z.strictObject({});
export const pane = z.string().meta({ description: "A pane's name, or its number in the window.", value: "PANE" });
export const paneOrFocused = pane.optional().meta({ description: "Default: the focused pane.", value: "PANE" });
export const direction = z.enum(["left", "right", "up", "down"]);

export const flag = (description: string) => z.boolean().optional().meta({ description });
export const background = flag("Leave the focus where it is.");
export const yes = flag("Go ahead without asking.");
export const text = (value: string, description: string) => z.string().optional().meta({ description, value });
/** A flag that may be given many times. If `value` ends in `...`, it also takes several words at once. */
export const list = (value: string, description: string) => z.array(z.string()).optional().meta({ description, value });

/** Text whose size the command checks itself, so as to count bytes and to name the way out. */
export const longText = (bytesMax: number) => z.string().meta({ maxLength: bytesMax });
export const messageWords = longText(messageBytesMax);

/** Models often quote a number, and the console shows an id with a # before it. */
export const messageId = z.preprocess(
  (id) => (typeof id === "string" ? id.replace(/^#/, "") : id),
  z.coerce.number().int().min(1),
);
export const paging = {
  limit: z.int().min(1).max(historyPageMax).default(20).meta({ description: "Default: 20." }),
  cursor: z.coerce.string().optional().meta({ description: "The `next` of the page before.", value: "CURSOR" }),
};

/** What `up` and `add` are asked to start. */
export const wishes = {
  agents: list("PROVIDER[:NAME]", "PROVIDER or PROVIDER:NAME, such as claude or codex:reviewer."),
  cmd: list("COMMAND", "Also run a command in a pane."),
  args: list("NAME=ARGS", "Pass your own flags on to one agent."),
  model: list("NAME=MODEL", "Choose an agent's model."),
  role: list("NAME=ROLE", "Give an agent a role, with the instructions in roles/ROLE.md."),
  dir: list("NAME=FOLDER", "Start an agent in another folder."),
  env: list("NAME=VAR=VALUE", "Set a variable for one agent."),
};

export const idempotencyKey = z
  .string()
  .min(1)
  .max(idempotencyKeyMax)
  .optional()
  .meta({ description: "Sent again with this key, the call takes effect once.", value: "KEY" });
