// Every setting once. docs/settings.md takes its rows from here.
import * as z from "zod";
import { keymaps } from "../../keymaps/presets.js";
import { logLevels } from "../shared/disk/logs.js";
import { memberNameMax } from "../shared/limits.js";
import { choice, filled, keyName } from "./fields.js";
import { providerDefinitions } from "./providers.js";
import { agents, commands, layouts } from "./team-schema.js";

const bindings = z.record(keyName, z.string()).default({});
const whole = (least: number, most: number) => z.int().min(least).max(most);
const displayName = z
  .string()
  .max(memberNameMax)
  .regex(/^\P{Cc}*$/u, "it must be plain text on one line");

export const settingsSchema = z.strictObject({
  keymap: choice(...(Object.keys(keymaps) as (keyof typeof keymaps)[]))
    .default("default")
    .describe("`default` (prefix `Ctrl-\\`), `tmux` (`Ctrl-b`) or `screen` (`Ctrl-a`). See [keys.md](keys.md)"),
  prefix: keyName.optional().describe('Another prefix key than the keymap\'s, such as `"Ctrl-g"`'),
  keys: bindings.describe('`KEY = "command line"`, after the prefix. `""` unbinds the key'),
  root_keys: bindings.describe("The same, without the prefix"),
  copy_keys: choice("vi", "emacs")
    .optional()
    .describe("`vi` or `emacs` keys in copy mode. Otherwise `VISUAL` or `EDITOR` decides"),
  mouse: z.boolean().default(true).describe("`false` leaves the mouse to your terminal"),
  escape_ms: whole(1, 1000).default(20).describe("How long a lone Esc waits for the rest of a key"),
  scrollback: whole(0, 200_000).default(10_000).describe("Lines kept per pane"),
  operator_name: displayName.optional().describe("Your name in the console. Agents and JSON still say `operator`"),
  alert: choice("bell", "desktop", "none")
    .default("bell")
    .describe("`bell`, `desktop` or `none`, when an agent needs you"),
  notify_command: z
    .string()
    .optional()
    .describe(
      "A shell command, run when an agent needs you and nobody is attached. It gets `AGENTMUX_ROOM`, `AGENTMUX_PANE` and `AGENTMUX_NOTICE`",
    ),
  log_level: choice(...logLevels)
    .default("warn")
    .describe("`error`, `warn`, `info` or `debug`. See [data.md](data.md#the-log)"),
  brake_chain: whole(1, 1000).default(5).describe("Agent-to-agent wakes in a row that may pass without progress"),
  brake_wakes_per_hour: whole(1, 100_000)
    .default(60)
    .describe("Agent-to-agent wakes that one agent may get in an hour"),
  enforce: choice("refuse", "warn", "off")
    .default("refuse")
    .describe("What happens to an edit out of turn: `refuse`, `warn` or `off`. See [stick.md](stick.md)"),
  stop_guard: z.boolean().default(true).describe("Ask a holder once for a handoff when it stops while others wait"),
  stick_idle_seconds: whole(0, 86_400)
    .default(120)
    .describe("How long a holder may be idle or limited while others wait. `0` is for ever"),
  worktree_copy: z
    .array(z.string().min(1))
    .default([])
    .describe('Ignored files to copy into a new worktree, such as `[".env"]`. See [worktrees.md](worktrees.md)'),
  worktree_setup: z.string().optional().describe("A shell command, run once in a new worktree before its agent starts"),
  worktree_setup_seconds: whole(1, 86_400).default(600).describe("How long that may take"),
  offline_seconds: whole(1, 86_400)
    .default(300)
    .describe("An outside member that has made no request for this long is offline"),
  tools: choice("core", "all")
    .default("core")
    .describe("`all` lists every command as an MCP tool. See [mcp.md](mcp.md)"),
  port: whole(0, 65_535)
    .default(0)
    .describe("The room's port on 127.0.0.1. With `0` it picks a free one, and keeps that across restarts"),
  paths: z
    .record(z.string().toLowerCase(), filled)
    .default({})
    .describe('`PROVIDER = "path"`, for a CLI that is not on the `PATH` or has another name'),
  embeddings_url: z
    .url({ protocol: /^https?$/ })
    .optional()
    .describe("An OpenAI-compatible API for `search --meaning`, such as `http://localhost:11434/v1`."),
  embeddings_model: z.string().min(1).optional().describe("Its model for embeddings."),
  embeddings_key_variable: z.string().min(1).optional().describe("The name of the variable that holds its key."),
  providers: providerDefinitions.describe("Another agent CLI. See [providers.md](providers.md)"),
  agents: agents.describe("One agent's setup, below"),
  commands: commands.describe('`NAME = "shell command"`: a pane for layouts, below'),
  layouts: layouts.describe("Windows of panes, for `up`. See [teams.md](teams.md)"),
});

export type Settings = z.output<typeof settingsSchema>;
