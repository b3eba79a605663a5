// The layers of settings. Variables come before the project's file, that before the user's, and that before the defaults.
import { join } from "node:path";
import * as z from "zod";
import { configFolder } from "../shared/places.js";
import { Refusal } from "../shared/refusal.js";
import { oneLine } from "../shared/text.js";
import { explained } from "./explain.js";
import { type Settings, settingsSchema } from "./schema.js";
import { holdsOthers, shapeAt } from "./shapes.js";
import { parseToml, type TextFile, type Toml } from "./toml.js";
import { isTable, type Path } from "./toml-lines.js";

export interface Layer extends Omit<Toml<Partial<Settings>>, "written"> {
  readonly kind: "default" | "user" | "project" | "variable";
}

/** One value, and the layer that it comes from. */
export interface Entry {
  readonly path: Path;
  readonly value: unknown;
  readonly layer: Layer;
}

export function userFile(): string {
  return join(configFolder(), "config.toml");
}

export function projectFile(checkout: string): string {
  return join(checkout, "agentmux.toml");
}

function only(settings: Settings, isGiven: (name: string) => unknown): Partial<Settings> {
  return Object.fromEntries(Object.entries(settings).filter(([name]) => isGiven(name)));
}

function layerAt(kind: Layer["kind"], value: Layer["value"], placeOf: Layer["placeOf"]): Layer {
  return {
    kind,
    value,
    placeOf,
    spelling: (path) => path,
    refusal: (path, problem) => new Refusal(oneLine(`${placeOf(path)}: ${problem}`, 600)),
  };
}

export function defaultLayer(): Layer {
  return layerAt("default", settingsSchema.parse({}), () => "default");
}

export function fileLayer(kind: "user" | "project", file: TextFile): Layer {
  const { value, written, ...places } = parseToml(file, settingsSchema);
  return { kind, value: only(value, (name) => written([name])), ...places };
}

/** A variable is text, and stands for a number or a switch where the setting is one. */
function typed(name: string, value: string): unknown {
  const shape = shapeAt(settingsSchema, [name]);
  if (shape instanceof z.ZodNumber && /^\d+$/.test(value)) return Number(value);
  if (!(shape instanceof z.ZodBoolean)) return value;
  return /^(1|true|yes|on)$/i.test(value) || (/^(0|false|no|off)$/i.test(value) ? false : value);
}

export function variableLayer(env: NodeJS.ProcessEnv): Layer {
  const variableFor = ([name]: Path): string => `AGENTMUX_${name!.toUpperCase()}`;
  const given = Object.keys(settingsSchema.shape).filter(
    (name) => env[variableFor([name])] && !holdsOthers(shapeAt(settingsSchema, [name])),
  );
  const values = Object.fromEntries(given.map((name) => [name, typed(name, env[variableFor([name])]!.trim())]));
  const checked = settingsSchema.safeParse(values, { reportInput: true });
  const value = checked.success ? only(checked.data, (name) => given.includes(name)) : {};
  const layer = layerAt("variable", value, variableFor);
  if (checked.success) return layer;
  const { path, problem } = explained(checked.error.issues, settingsSchema);
  throw layer.refusal(path, problem);
}

/** Halves of two of these would make no sense together, so the later one replaces the earlier. */
const replacedWhole = ["layouts", "commands", "providers"];

/** The layers come lowest first. Tables add up key by key. */
export function merged(layers: readonly Layer[]): { settings: Settings; entries: Entry[] } {
  const entries: Entry[] = [];
  const combine = (path: Path, offers: readonly Omit<Entry, "path">[]): unknown => {
    const last = offers.at(-1)!;
    if (!isTable(last.value)) {
      entries.push({ path, ...last });
      return last.value;
    }
    const tables = path.length === 2 && replacedWhole.includes(path[0]!) ? [last] : offers;
    const inner = tables.flatMap(({ value, layer }) =>
      Object.entries(value as object).map(([key, each]) => ({ key, value: each, layer })),
    );
    const byKey = new Map<string, Omit<Entry, "path">[]>();
    for (const { key, ...offer } of inner) byKey.set(key, [...(byKey.get(key) ?? []), offer]);
    return Object.fromEntries([...byKey].map(([key, own]) => [key, combine([...path, key], own)]));
  };
  const offers = layers.map((layer) => ({ value: layer.value, layer }));
  return { settings: combine([], offers) as Settings, entries };
}
