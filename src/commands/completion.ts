import { consoleName } from "../shared/names.js";
import type { Command } from "./command.js";
import { type Field, fieldsOf, positionalsOf } from "./grammar.js";

export interface Candidate {
  /** Replaces the line from `start` up to the cursor. */
  readonly text: string;
  readonly start: number;
  readonly note: string;
}

interface Names {
  readonly panes: readonly string[];
  readonly windows: readonly string[];
  readonly channels?: readonly string[];
}

function choicesFor({ name, choices }: Field, { panes, windows, channels = [] }: Names): readonly string[] {
  if (name === "channel" || name === "where") return channels;
  if (name === "pane" || name === "other") return [...panes, consoleName];
  if (["agent", "to", "owner", "member"].includes(name) || name === "member") return panes;
  return name === "window" ? windows : choices;
}

/** The ways to go on from the start of a command line. */
export function completeLine(line: string, commands: readonly Command[], names: Names): Candidate[] {
  const usable = commands.filter(({ runs, isInternal }) => runs !== "local" && !isInternal);
  const verbs = usable.filter(({ name }) => name.startsWith(line.toLowerCase()));
  if (verbs.length > 0) {
    return verbs
      .sort((a, b) => a.name.localeCompare(b.name))
      .map(({ name, summary }) => ({ text: name, start: 0, note: summary }));
  }
  const [command] = usable
    .filter(({ name }) => line.toLowerCase().startsWith(`${name} `))
    .sort((a, b) => b.name.length - a.name.length);
  if (!command) return [];
  const words = line.slice(command.name.length + 1).split(" ");
  const partial = words.pop()!;
  const fields = fieldsOf(command);
  const positionals = positionalsOf(command).map(({ name }) => name);
  const awaited =
    fields.find(({ flag, type }) => flag === words.at(-1) && type !== "boolean") ??
    fields.find(({ name }) => name === positionals[words.length] && !partial.startsWith("-"));
  const choices = awaited
    ? choicesFor(awaited, names).map((text) => ({ text, note: "" }))
    : fields
        .filter(({ name }) => !positionals.includes(name))
        .map(({ flag, description }) => ({ text: flag, note: description }));
  const start = line.length - partial.length;
  return choices.filter(({ text }) => text.startsWith(partial)).map((choice) => ({ ...choice, start }));
}
