// The key bindings in force, and the command lines that the operator may write in them or type.

import { type Bindings, type Keymap, keymaps } from "../../keymaps/presets.js";
import { fromTmux, isTmuxCommand } from "../../keymaps/tmux-commands.js";
import { parseWords } from "../commands/grammar.js";
import { commands } from "../commands/table.js";
import type { Settings } from "../settings/schema.js";
import { lineOf, wordsOf } from "../shared/command-line.js";
import { failureOf, Refusal } from "../shared/refusal.js";

/** An empty line in the settings unbinds its key. */
export function keymapFor(settings: Settings): Keymap {
  const preset = keymaps[settings.keymap];
  const merged = (own: Bindings, users: Bindings): Bindings =>
    Object.fromEntries(Object.entries({ ...own, ...users }).filter(([, line]) => line));
  return {
    prefix: settings.prefix ?? preset.prefix,
    prefixed: merged(preset.prefixed, settings.keys),
    root: merged(preset.root, settings.root_keys),
  };
}

/** The line itself, unless it is one of tmux's. */
export function inOurWords(line: string): string {
  const name = /\S*/.exec(line.trimStart())![0];
  if (!isTmuxCommand(name) || commands.some((command) => command.name.split(" ")[0] === name)) return line;
  const words = fromTmux(wordsOf(line));
  if ("advice" in words) throw new Refusal(words.advice, true);
  return lineOf(words);
}

/** One sentence for each of the user's bindings that cannot run. */
export function bindingProblems({ keys, root_keys }: Settings): string[] {
  return [...Object.entries(keys), ...Object.entries(root_keys)].flatMap(([key, line]) => {
    try {
      if (line) parseWords(wordsOf(inOurWords(line).replace(/^\s*(agentmux\s+|\/)/, "")), commands);
      return [];
    } catch (error) {
      return [`Your binding for ${key} cannot run. ${failureOf(error).message}`];
    }
  });
}
