// Settings come from `AGENTMUX_*` variables, then the user's config.toml, then the defaults.
import { join } from "node:path";
import { configFolder } from "../shared/places.js";
import { Refusal } from "../shared/refusal.js";
import { oneLine } from "../shared/text.js";
import { explained } from "./explain.js";
import { type Settings, settingsSchema } from "./schema.js";
import { parseToml, readTextFile } from "./toml.js";

export function settingsFile(): string {
  return join(configFolder(), "config.toml");
}

export function loadSettings(env = process.env, file = settingsFile()): Settings {
  const saved = parseToml(readTextFile(file) ?? { path: file, text: "" }, settingsSchema).value;
  const checked = settingsSchema.safeParse({ ...saved, ...overridesIn(env) }, { reportInput: true });
  if (checked.success) return checked.data;
  const { path, problem } = explained(checked.error.issues, settingsSchema);
  throw new Refusal(oneLine(`${variableFor(path[0]!)}: ${problem}`, 600));
}

function variableFor(name: string): string {
  return `AGENTMUX_${name.toUpperCase()}`;
}

/** A variable is text, and stands for a number or a switch where the setting's default is one. */
function overridesIn(env: NodeJS.ProcessEnv): Record<string, unknown> {
  const defaults: Record<string, unknown> = settingsSchema.parse({});
  const typed = (name: string, value: string): unknown => {
    if (typeof defaults[name] === "number" && /^\d+$/.test(value)) return Number(value);
    if (typeof defaults[name] !== "boolean") return value;
    return /^(1|true|yes|on)$/i.test(value) || (/^(0|false|no|off)$/i.test(value) ? false : value);
  };
  const given = Object.keys(settingsSchema.shape).filter((name) => env[variableFor(name)]);
  return Object.fromEntries(given.map((name) => [name, typed(name, env[variableFor(name)]!.trim())]));
}
