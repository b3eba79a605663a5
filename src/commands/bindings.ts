// The command lines that the operator binds to keys or types, which may be tmux's.
import type { Config } from "../settings/config.js";
import { lineOf, wordsOf } from "../shared/command-line.js";
import { failureOf } from "../shared/refusal.js";
import type { Command } from "./command.js";
import { checkedInput, parseWords, wordsIn } from "./grammar.js";
import { fromTmux, isTmuxLine, isTmuxName } from "./tmux/translate.js";

/** The line itself, unless it is one of tmux's. */
export function inOurWords(line: string, commands: readonly Command[]): string {
  // Other lines may be free text, which cannot be split into words.
  if (!isTmuxName(/\S*/.exec(line.trimStart())![0])) return line;
  const words = wordsOf(line);
  if (!isTmuxLine(words, commands, ["r"])) return line;
  const ours = lineOf(fromTmux(words));
  // ls needs a shell. On the screen, the list of rooms is one to pick from.
  return ours === "ls" ? "choose room" : ours;
}

/** Why a key could never run this line. */
export function bindingFault(line: string, commands: readonly Command[]): string | undefined {
  try {
    const words = wordsIn(inOurWords(line, commands).replace(/^\s*(agentmux\s+|\/)/, ""), commands);
    const { command, input, wantsHelp } = parseWords(words, commands);
    if (wantsHelp) return undefined;
    if (command.runs === "local") return `${command.name} runs only in a shell.`;
    checkedInput(command, input, true);
    return command.name === "confirm" ? bindingFault(String(input.line), commands) : undefined;
  } catch (error) {
    return failureOf(error).message;
  }
}

/** Why a file is not in force, or else the first binding that cannot run. That costs one key, so it stops no room. */
export function settingsProblem({ problem, current }: Config, commands: readonly Command[]): string | undefined {
  if (problem) return problem;
  for (const { path, value } of current.entries) {
    const fault = ["keys", "root_keys"].includes(path[0]!) && value !== "" && bindingFault(String(value), commands);
    if (fault) return current.refusal(path, fault).message;
  }
  return undefined;
}
