// Reads a line as tmux would, by the forms in forms.ts.
import { parseArgs } from "node:util";
import { Refusal } from "../../shared/refusal.js";
import { oneLine } from "../../shared/text.js";
import type { Command } from "../command.js";
import { parseWords } from "../grammar.js";
import { type Form, forms, type Given } from "./forms.js";

/** Where a new shell starts anyway, so many a binding says it for nothing. */
const currentPath = "#{pane_current_path}";

const formsNamed = (name: string): Form[] => forms.filter(({ names }) => names.split(" ").includes(name));

export const isTmuxName = (name: string): boolean => formsNamed(name).length > 0;

/** Some names are ours too, such as `attach`. Such a line is tmux's only by a flag that is not among `ourFlags`. */
export function isTmuxLine(
  [name = "", ...words]: readonly string[],
  commands: readonly Command[],
  ourFlags: readonly string[],
): boolean {
  const named = formsNamed(name);
  if (named.length === 0 || !commands.some((command) => command.name.split(" ")[0] === name)) return named.length > 0;
  if (readsAsOurs([name, ...words], commands)) return false;
  const readings = named.map((form) => read(form, words));
  return readings.some(({ flags, unknown }) => !unknown && Object.keys(flags).some((flag) => !ourFlags.includes(flag)));
}

/** In `attach -rteam`, getopt would find the flags -r and -t. */
function readsAsOurs(words: readonly string[], commands: readonly Command[]): boolean {
  try {
    return !parseWords(words, commands).wantsHelp;
  } catch {
    return false;
  }
}

/** Our words for one of tmux's lines. A target that is one of `rooms` is taken for that room. */
export function fromTmux([name = "", ...words]: readonly string[], rooms: readonly string[] = []): string[] {
  if (words.includes(";")) throw new Refusal("A line holds one command here. Run them one after the other.", true);
  const named = formsNamed(name);
  const form = named.find((each) => !read(each, words).unknown) ?? named.find((each) => "ours" in each) ?? named[0]!;
  if ("advice" in form) throw new Refusal(form.advice, true);
  const { flags, rest, unknown = form.hasRest ? undefined : rest[0] } = read(form, words);
  if (unknown !== undefined)
    throw new Refusal(`${name} is ${form.ours} here, and takes no ${oneLine(unknown)}. See: help ${form.ours}`, true);
  const { room, ...place } = targetOf(flags.t, (word) => form.isOfRoom === true || rooms.includes(word));
  const own = (form.words?.({ flags, rest, ...place }) ?? []).filter((word): word is string => Boolean(word));
  const isNeeded = (word: string, at: number): boolean =>
    word !== "--" || at > own.indexOf("--") || own.slice(at + 1).some((later) => later.startsWith("-"));
  return [...form.ours.split(" "), ...(room ? ["-r", room] : []), ...own.filter(isNeeded)];
}

/** Flags end at the first other word, as with getopt. */
function read(
  { flags: letters = "" }: Form,
  words: readonly string[],
): Pick<Given, "flags" | "rest"> & { unknown?: string } {
  const options = Object.fromEntries(
    [...`${letters}c:`.matchAll(/(\w):/g)].map(([, letter]) => [letter!, { type: "string" as const }]),
  );
  const flags: Record<string, string> = {};
  for (const token of parseArgs({ args: [...words], options, strict: false, tokens: true }).tokens) {
    if (token.kind === "positional") return { flags, rest: words.slice(token.index) };
    if (token.kind !== "option" || (token.name === "c" && token.value === currentPath)) continue;
    const isKnown = token.rawName.length === 2 && letters.includes(token.name);
    if (!isKnown || (token.name in options && !token.value)) return { flags, rest: [], unknown: token.rawName };
    flags[token.name] = token.value ?? token.name;
  }
  return { flags, rest: [] };
}

/** A target is `session:window.pane`, or any part of that. */
function targetOf(
  target: string | undefined,
  isRoom: (word: string) => boolean,
): Pick<Given, "pane" | "window"> & { room?: string } {
  if (target === undefined) return { pane: undefined, window: undefined };
  const spelled = target.replace(/(?<=^|:)=/g, "");
  const [room = "", within] = spelled.split(":");
  if (within === undefined && !isRoom(room)) {
    const pane = /^[-+]$/.test(room) ? `:.${room}` : /^\d*\.[-+\d]+$/.test(room) ? `:${room}` : room;
    return { pane, window: room };
  }
  return { room, pane: `:${within ?? ""}`, window: within?.replace(/\.\d+$/, "") || undefined };
}
