// The one way into a command, from the socket, MCP, the console or a key.
import type { Command, ServerContext } from "../commands/command.js";
import { checkedInput, checkMemberMayCall, helpFor, parseWords, wordsIn } from "../commands/grammar.js";
import { helpForMember, isOpenTo } from "../commands/members-help.js";
import { failureOf, Refusal } from "../shared/refusal.js";
import { jsonText, plainText } from "../shared/text.js";
import { CallRate } from "./call-rate.js";
import { roomWithKey } from "./repeats.js";

const callRate = new CallRate();

export async function dispatch(command: Command, input: unknown, context: ServerContext): Promise<unknown> {
  const { name, runs } = command;
  const isOperator = context.caller.member.kind === "operator";
  if (!isOperator) callRate.count(context.caller.member, performance.now());
  if (context.caller.remote) context.caller.remote.check(command, input);
  else if (!isOperator) checkMemberMayCall(command, context.caller.member.name);
  if (runs === "local") throw new Refusal(`${name} runs in a shell. Type there: agentmux ${name}`);
  if (runs === "client" && !context.viewer)
    throw new Refusal(`${name} needs an attached terminal. Run agentmux attach first.`);
  // What an agent was handed has arrived if it goes on to call us.
  context.caller.agent?.courier.sawLife();
  const { idempotency_key: key, ...checked }: { idempotency_key?: string } = checkedInput(command, input, isOperator);
  const forwarded = await context.server.far?.forward(command, input, context);
  if (forwarded) return forwarded.result;
  const room = key === undefined ? context.room : roomWithKey(context, command, checked, key);
  // Never the input: it may be a private message, or a password typed into a pane.
  console.debug(`${context.caller.member.name} runs ${name}`);
  try {
    const result = await command.run({ ...context, room } as never, checked as never);
    // What it did to the panes is on disk before it answers.
    await context.server.recovery.saver.saved;
    return result;
  } catch (error) {
    if (failureOf(error).kind === "bug") console.error(error);
    else console.info(`${name} by ${context.caller.member.name} is refused`);
    throw error;
  }
}

/** Resolves to what the line prints. */
export async function dispatchLine(line: string, context: ServerContext): Promise<string> {
  const words = wordsIn(line.replace(/^\s*(agentmux\s+|\/)/, ""), context.commands);
  const { caller, commands } = context;
  const isForModel = caller.member.kind !== "operator";
  const usable = isForModel ? commands.filter((each) => isOpenTo(caller, each)) : commands;
  const { command, input, wantsHelp, wantsJson, room } = parseWords(words, commands, usable);
  if (wantsHelp) return isForModel ? helpForMember(caller, command) : helpFor(command);
  if (command.runs !== "local" && room !== undefined && room !== context.team.site.name)
    throw new Refusal("This line runs in this room. Leave --room out.", true);
  const result = await dispatch(command, input, { ...context, isFromScreen: context.isFromScreen && !wantsJson });
  if (wantsJson) return jsonText(result);
  return plainText(((isForModel && command.tell) || command.show)?.(result) ?? "");
}
