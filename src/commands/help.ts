import * as z from "zod";
import { commandLineCharsMax } from "../shared/limits.js";
import { firstSentence, table } from "../shared/text.js";
import { type Command, defineCommand, forAnyone } from "./command.js";
import { examplesText, firstSteps } from "./examples.js";
import { commandIn, helpFor } from "./grammar.js";
import { topics } from "./topics.js";

function listing(commands: readonly Command[]): string {
  const rows = table(commands.map(({ name, summary }) => [`  ${name}`, firstSentence(summary)])).split("\n");
  const headed = commands.map(({ group }, at) => (group === commands[at - 1]?.group ? "" : `\n${group}\n`) + rows[at]);
  return headed.join("\n").trimStart();
}

const help = defineCommand({
  name: "help",
  summary: `Explain a command or a topic: ${Object.keys(topics).join(", ")}. Without one, list the commands.`,
  positional: "[topic...]",
  input: z.strictObject({ topic: z.string().optional() }),
  runs: "anywhere",
  callers: "anyone",
  tool: ["topic"],
  run({ commands, caller }, { topic = "" }) {
    const isMember = caller !== undefined && caller.member.kind !== "operator";
    const isOpen = (each: Command): boolean =>
      caller?.remote ? caller.remote.fieldsOf(each) !== undefined : !(isMember && each.callers === "operator");
    const usable = commands.filter((each) => !each.isInternal && !(caller && each.runs === "local") && isOpen(each));
    const words = topic
      .toLowerCase()
      .replace(/^\//, "")
      .split(/[\s_]+/)
      .filter(Boolean);
    if (words.length === 0) {
      const how = isMember
        ? "Run any of these with the command tool:"
        : caller
          ? topics.console
          : `Usage: agentmux [COMMAND] [-r ROOM] [--json]\n\n${examplesText(firstSteps)}`;
      return { text: `${how}\n\n${listing(usable)}\n\nMore: help COMMAND, or help ${Object.keys(topics).join(" | ")}` };
    }
    const word = words.join(" ");
    const family = usable.filter(({ name }) => name.startsWith(`${word} `));
    const parts = [Object.hasOwn(topics, word) ? topics[word as keyof typeof topics] : "", listing(family)].filter(
      Boolean,
    );
    return { text: parts.join("\n\n") || helpFor(commandIn(words, commands)) };
  },
  show: ({ text }) => text,
  tell: ({ text }) => text,
});

const command = defineCommand({
  ...forAnyone,
  name: "command",
  summary: "Run any other agentmux command, such as `status` or `capture dev`. help lists them.",
  positional: "<line>",
  input: z.strictObject({ line: z.string().max(commandLineCharsMax) }),
  tool: ["line"],
  isInternal: true,
  run: async (context, { line }) => ({ text: await context.server.runLine(line, context) }),
  tell: ({ text }) => text || "Done.",
});

export const helpCommands = [help, command];
