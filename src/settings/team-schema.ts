// The settings that describe a team: its agents, its command panes, and layouts of them.
import * as z from "zod";
import { checkedName } from "../shared/names.js";
import { parseArrangement } from "./arrangement.js";
import { filled, name, textFor } from "./fields.js";

const worktree = z
  .union([z.boolean(), filled])
  .optional()
  .describe("`true` gives it a [worktree](worktrees.md) of its own, and a branch's name one on that branch");

const agent = z.strictObject({
  provider: z
    .string()
    .toLowerCase()
    .optional()
    .describe("Its CLI, unless it is named after that. `agentmux up NAME` then starts it"),
  model: z.string().optional().describe("The CLI's own name for a model. Flag: `--model NAME=MODEL`"),
  role: textFor((role) => role && checkedName(role))
    .optional()
    .describe("Named in the briefing and in `who`. Adds `roles/ROLE.md` to the instructions. Flag: `--role NAME=ROLE`"),
  args: z
    .array(z.string())
    .optional()
    .describe(
      "A list, passed on to the CLI. The words of `--args NAME=ARGS` follow it, split as by a shell, with nothing expanded",
    ),
  env: z
    .record(z.string(), z.string())
    .optional()
    .describe(
      'Further variables, as `{ CI = "1" }`. Those of the provider, the name and `--env NAME=VAR=VALUE` add up',
    ),
  dir: z.string().optional().describe("Its folder. Another checkout has its own stick. Flag: `--dir NAME=FOLDER`"),
  worktree,
});

const command = z.strictObject({
  run: filled.optional().describe("A shell command. Without one, the pane is a shell"),
  dir: z.string().optional().describe("Its folder"),
  worktree,
});

const window = textFor((text) => {
  parseArrangement(text);
  return text;
});

export const agents = z.record(name, agent).default({});
export const commands = z.record(name, z.union([filled, command])).default({});
export const layouts = z.record(name, z.union([window, z.record(z.string(), window)])).default({});
