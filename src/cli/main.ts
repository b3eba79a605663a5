import { builtInProviders } from "../../providers/index.js";
import type { Command } from "../commands/command.js";
import { checkedInput, checkMemberMayCall, helpFor, parseWords } from "../commands/grammar.js";
import { commands } from "../commands/table.js";
import { adoptLoginOf } from "../shared/disk/login.js";
import { operatorName } from "../shared/names.js";
import { Refusal } from "../shared/refusal.js";
import { askRoom } from "../shared/socket/connection.js";
import { jsonText, plainText, quoted } from "../shared/text.js";
import { version } from "../shared/version.js";
import { askAtTerminal } from "./ask.js";
import { hasTerminal } from "./attach.js";
import { exitWith } from "./exit.js";
import { Local } from "./local.js";
import { printLines } from "./stream.js";
import { inOurWords } from "./tmux-words.js";

/** Moves the options that every command takes from before its name to after it. With no name, the command is `up`. */
async function withCommandFirst(words: readonly string[]): Promise<string[]> {
  let count = 0;
  while (/^(-r|--room|--json$)/.test(words[count] ?? "")) count += ["-r", "--room"].includes(words[count]!) ? 2 : 1;
  const [options, rest] = [words.slice(0, count), await inOurWords(words.slice(count))];
  if (rest[0] === "-h" || rest[0] === "--help") return ["help", ...options];
  if (rest.length === 0 || rest[0]!.startsWith("-")) return ["up", ...words];
  if (builtInProviders.some(({ name }) => name === rest[0]!.split(":")[0])) {
    throw new Refusal(`${quoted(rest[0]!)} is an agent, not a command. Start it with: agentmux up ${rest[0]}`, true);
  }
  const nameLength = commands.some(({ name }) => name === `${rest[0]} ${rest[1]}`) ? 2 : 1;
  if (nameLength === 1 && ["-h", "--help"].includes(rest[1] ?? "")) return ["help", rest[0]!];
  return rest.toSpliced(nameLength, 0, ...options);
}

/** The server checks the callers of its own commands by their tickets. */
function checkLocalCaller(command: Command): void {
  const { AGENTMUX_AGENT = operatorName } = process.env;
  if (AGENTMUX_AGENT !== operatorName) checkMemberMayCall(command, AGENTMUX_AGENT);
}

async function run(words: readonly string[]): Promise<void> {
  if (words[0] === "--version" || words[0] === "-V") return console.log(version);
  const { command, input, room, wantsHelp, wantsJson } = parseWords(await withCommandFirst(words), commands);
  if (wantsHelp) return console.log(helpFor(command));
  const local = new Local(commands, room, run, wantsJson);
  const checked = checkedInput(command, input, true);
  if (command.runs !== "anywhere") adoptLoginOf(local.room);
  const isHere = command.runs === "local" || command.runs === "anywhere";
  if (isHere || command.runs === "either") checkLocalCaller(command);
  const asker = hasTerminal() ? askAtTerminal : undefined;
  const isWithoutRoom = command.runs === "either" && !(await local.isRunning());
  const take = (items: readonly unknown[]): Promise<void> =>
    printLines(items.map((item) => (wantsJson ? jsonText(item) : plainText(command.showItem!(item)))));
  const result = await (isHere || isWithoutRoom
    ? command.run(
        (isHere
          ? local
          : { config: local.setup.configHere().check(), commands, cwd: process.cwd(), ask: asker }) as never,
        checked,
      )
    : command.name === "restart"
      ? local.restart(checked, asker)
      : askRoom(local.room, command.name, input, asker, take));
  // Null says that the command has printed its own output.
  if (command.showItem || result === null) return;
  const text = wantsJson ? jsonText(result) : plainText(command.show?.(result) ?? "");
  const hasColours = !wantsJson && process.stdout.isTTY && !process.env.NO_COLOR && process.env.TERM !== "dumb";
  if (text) console.log((hasColours && command.coloured?.(text)) || text);
  process.exitCode ||= command.exitCode?.(result);
}

export function main(words: readonly string[]): void {
  // `agentmux history | head` closes the pipe early, and that is no error.
  process.stdout.on("error", () => {});
  run(words).catch(exitWith);
}
