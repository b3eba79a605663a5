// Settings come from `AGENTMUX_*` variables, then the user's config.toml, then the defaults.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse, TomlError } from "smol-toml";
import { configFolder } from "../shared/places.js";
import { Refusal } from "../shared/refusal.js";
import { oneLine } from "../shared/text.js";
import { explained, lineOf } from "./explain.js";
import { type Settings, settingsSchema } from "./schema.js";

export function settingsFile(): string {
  return join(configFolder(), "config.toml");
}

export function loadSettings(env = process.env, file = settingsFile()): Settings {
  const text = existsSync(file) ? textIn(file) : "";
  const saved = Object.entries(parsed(text, file)).map(([name, value]) => [
    name.toLowerCase().replaceAll("-", "_"),
    value,
  ]);
  const overrides = overridesIn(env);
  const checked = settingsSchema.safeParse({ ...Object.fromEntries(saved), ...overrides });
  if (checked.success) return checked.data;
  const { path, problem } = explained(checked.error.issues);
  const isVariable = Object.hasOwn(overrides, path[0]!);
  const place = isVariable ? variableFor(path[0]!) : `${file}:${lineOf(text, path)}: ${path.join(".")}`;
  throw new Refusal(oneLine(`${place}: ${problem}`, 600));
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

function textIn(file: string): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(file));
  } catch (error) {
    if (error instanceof TypeError) throw new Refusal(`${file} is not UTF-8, which TOML requires. Save it as UTF-8.`);
    throw new Refusal(
      `Cannot read ${file}: ${(error as NodeJS.ErrnoException).code}. Make it a file that you can read.`,
    );
  }
}

function parsed(text: string, file: string): Record<string, unknown> {
  try {
    return parse(text);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw new Refusal(`${file}:${error.line}: ${oneLine(error.message.split("\n")[0]!)}. Correct that line.`);
  }
}
