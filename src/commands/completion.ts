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

const memberFields = ["agent", "to", "member", "members", "with", "owner", "holder", "from", "tree", "in"];

/** Whether what may go in a field depends on the running room. */
export function namesPartOfRoom({ name }: Field): boolean {
  return ["pane", "other", "window", ...memberFields].includes(name);
}

export function choicesFor({ name, choices }: Field, { panes, windows, channels = [] }: Names): readonly string[] {
  if (name === "channel" || name === "where") return channels;
  if (name === "pane" || name === "other") return [...panes, consoleName];
  if (memberFields.includes(name)) return panes;
  return name === "window" ? windows : choices;
}

export function flagsOf(command: Command): Omit<Candidate, "start">[] {
  const positionals = positionalsOf(command).map(({ name }) => name);
  const flags = fieldsOf(command).filter(({ name }) => !positionals.includes(name));
  return flags.map(({ flag, description }) => ({ text: flag, note: description }));
}

/** The field that the word being typed belongs to, after these words that follow the command's name. */
export function fieldAwaited(command: Command, words: readonly string[], partial: string): Field | undefined {
  const fields = fieldsOf(command);
  const takingValue = (word: string | undefined): Field | undefined =>
    fields.find(({ flag, type }) => flag === word && type !== "boolean");
  if (partial.startsWith("-")) return undefined;
  const given = words.filter((word, at) => !word.startsWith("-") && !takingValue(words[at - 1])).length;
  const positionals = positionalsOf(command);
  const next = positionals[given] ?? positionals.find(({ syntax }) => syntax.includes("..."));
  return takingValue(words.at(-1)) ?? fields.find(({ name }) => name === next?.name);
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
  const awaited = fieldAwaited(command, words, partial);
  const choices = awaited ? choicesFor(awaited, names).map((text) => ({ text, note: "" })) : flagsOf(command);
  const start = line.length - partial.length;
  return choices.filter(({ text }) => text.startsWith(partial)).map((choice) => ({ ...choice, start }));
}
