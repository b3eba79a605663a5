import * as z from "zod";
import { commandLineCharsMax } from "../shared/limits.js";
import { firstSentence, table } from "../shared/text.js";
import { type Command, defineCommand, forAnyone } from "./command.js";
import { examplesText, firstSteps } from "./examples.js";
import { commandIn, helpFor } from "./grammar.js";
import { helpForMember, howToRun, isOpenTo } from "./members-help.js";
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
    const member = caller?.member.kind === "operator" ? undefined : caller;
    const usable = commands.filter((each) => !each.isInternal && (!caller || isOpenTo(caller, each)));
    const words = topic
      .toLowerCase()
      .replace(/^(\/|agentmux\s)/, "")
      .split(/[\s_]+/)
      .filter(Boolean);
    if (words.length === 0) {
      const usage = "Usage: agentmux [COMMAND] [-r ROOM] [--json]";
      const how = member ? `Each command starts a line. ${howToRun(member)}` : caller ? topics.console : usage;
      const more = `More: help COMMAND, or help ${Object.keys(topics).join(" | ")}`;
      // The list is several screens long, and a shell shows only its end.
      return { text: [how, listing(usable), more, ...(caller ? [] : [examplesText(firstSteps)])].join("\n\n") };
    }
    const word = words.join(" ");
    const family = usable.filter(({ name }) => name.startsWith(`${word} `));
    const parts = [Object.hasOwn(topics, word) ? topics[word as keyof typeof topics] : "", listing(family)].filter(
      Boolean,
    );
    if (parts.length > 0) return { text: [...parts, ...(member ? [howToRun(member)] : [])].join("\n\n") };
    const command = commandIn(words, commands, usable);
    return { text: member ? helpForMember(member, command) : helpFor(command) };
  },
  show: ({ text }) => text,
  tell: ({ text }) => text,
});

const command = defineCommand({
  ...forAnyone,
  name: "command",
  summary: "Run any other agentmux command, such as `tasks` or `search WORDS`. It is no shell. help lists them.",
  positional: "<line>",
  input: z.strictObject({ line: z.string().max(commandLineCharsMax) }),
  tool: ["line"],
  isInternal: true,
  run: async (context, { line }) => ({ text: await context.server.runLine(line, context) }),
  tell: ({ text }) => text || "Done.",
});

export const helpCommands = [help, command];
