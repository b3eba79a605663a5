import { checkedInput, parseWords, wordsIn } from "../../src/commands/grammar.js";
import { commands } from "../../src/commands/table.js";

/** Runs a command as a member. `calls` gets the name of each rule that it calls. */
export function runAs(room, name, line, calls = []) {
  const { command, input } = parseWords(wordsIn(line, commands), commands);
  const noting = new Proxy(room, { get: (_, rule) => async (given) => calls.push(rule) && room[rule](given) });
  const context = {
    room: noting,
    caller: { member: room.memberNamed(name) },
    signal: new AbortController().signal,
  };
  return command.run(context, checkedInput(command, input, name === "operator"));
}
