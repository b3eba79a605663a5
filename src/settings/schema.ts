import * as z from "zod";
import { parseKeyName } from "../../keymaps/key.js";
import { keymaps } from "../../keymaps/presets.js";
import { providerDefinitions } from "./providers.js";

const lowered = (value: unknown): unknown => (typeof value === "string" ? value.trim().toLowerCase() : value);
const choice = <const Value extends string>(...values: Value[]) => z.preprocess(lowered, z.enum(values));

const keyName = z.string().transform((spelling, context) => {
  const name = parseKeyName(spelling);
  if (!name) context.addIssue(`"${spelling}" is no key. Write it like Ctrl-b, Alt-Left or F5`);
  return name ?? z.NEVER;
});
const bindings = z.record(keyName, z.string()).default({});

const agent = z.strictObject({
  args: z.array(z.string()).optional(),
  model: z.string().optional(),
  role: z.string().optional(),
  dir: z.string().optional(),
  env: z.record(z.string(), z.string()).optional(),
});

export const settingsSchema = z.strictObject({
  keymap: choice(...(Object.keys(keymaps) as (keyof typeof keymaps)[])).default("default"),
  prefix: keyName.optional(),
  keys: bindings,
  root_keys: bindings,
  copy_keys: choice("vi", "emacs").optional(),
  mouse: z.boolean().default(true),
  escape_ms: z.int().min(1).max(1000).default(20),
  scrollback: z.int().min(0).max(200_000).default(10_000),
  alert: choice("bell", "desktop", "none").default("bell"),
  notify_command: z.string().optional(),
  brake_chain: z.int().min(1).max(1000).default(5),
  brake_wakes_per_hour: z.int().min(1).max(100_000).default(60),
  enforce: choice("refuse", "warn", "off").default("refuse"),
  stop_guard: z.boolean().default(true),
  stick_idle_seconds: z.int().min(0).max(86_400).default(120),
  worktree_copy: z.array(z.string().min(1)).default([]),
  worktree_setup: z.string().optional(),
  worktree_setup_seconds: z.int().min(1).max(86_400).default(600),
  tools: choice("core", "all").default("core"),
  providers: providerDefinitions,
  agents: z.record(z.string().toLowerCase(), agent).default({}),
});

export type Settings = z.output<typeof settingsSchema>;
