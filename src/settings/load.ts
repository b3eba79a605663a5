// Settings come from `AGENTMUX_*` variables, then the user's config.toml, then the defaults.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse, TomlError } from "smol-toml";
import type * as z from "zod";
import { configFolder } from "../shared/places.js";
import { Refusal } from "../shared/refusal.js";
import { oneLine, quoted, suggestion } from "../shared/text.js";
import { type Settings, settingsSchema } from "./schema.js";

const names = Object.keys(settingsSchema.shape);

export function settingsFile(): string {
  return join(configFolder(), "config.toml");
}

export function loadSettings(env = process.env): Settings {
  const file = settingsFile();
  const text = existsSync(file) ? new TextDecoder().decode(readFileSync(file)) : "";
  const overrides = Object.fromEntries(
    names.flatMap((name) => {
      const value = env[variableFor(name)];
      return value ? [[name, /^(\d+|true|false)$/.test(value) ? JSON.parse(value) : value]] : [];
    }),
  );
  const saved = Object.entries(parsed(text, file)).map(([name, value]) => [
    name.toLowerCase().replaceAll("-", "_"),
    value,
  ]);
  const checked = settingsSchema.safeParse({ ...Object.fromEntries(saved), ...overrides });
  if (checked.success) return checked.data;
  const { path, problem } = explained(checked.error.issues[0]!);
  const place = path[0]! in overrides ? variableFor(path[0]!) : `${file}:${lineOf(text, path)}: ${path.join(".")}`;
  throw new Refusal(oneLine(`${place}: ${problem}`, 600));
}

function variableFor(name: string): string {
  return `AGENTMUX_${name.toUpperCase()}`;
}

function parsed(text: string, file: string): Record<string, unknown> {
  try {
    return parse(text);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw new Refusal(`${file}:${error.line}: ${oneLine(error.message.split("\n")[0]!)}. Correct that line.`);
  }
}

function explained(issue: z.core.$ZodIssue): { path: string[]; problem: string } {
  const path = issue.path.map(String);
  if (issue.code === "invalid_key") return { path, problem: `${issue.issues[0]?.message}.` };
  if (issue.code !== "unrecognized_keys") return { path, problem: `${issue.message}.` };
  const key = issue.keys[0]!;
  const advice = path.length === 0 ? suggestion(key, names) : "See docs/settings.md.";
  return { path: [...path, key], problem: `there is no setting ${quoted(key)}. ${advice}` };
}

/** The TOML parser keeps no positions, so this finds each part of the path in turn. */
function lineOf(text: string, path: readonly string[]): number {
  const normal = (words: string): string => words.toLowerCase().replaceAll("-", "_");
  const lines = text.split("\n").map((line) => (line.trimStart().startsWith("#") ? "" : normal(line.split("=")[0]!)));
  let found = 0;
  for (const part of path) {
    found = Math.max(
      found,
      lines.findIndex((line, index) => index >= found && line.includes(normal(part))),
    );
  }
  return found + 1;
}
