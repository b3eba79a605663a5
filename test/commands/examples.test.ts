import { expect, test } from "vitest";
import { examples, firstSteps } from "../../src/commands/examples.js";
import { checkedInput, helpFor, parseWords } from "../../src/commands/grammar.js";
import { commands } from "../../src/commands/table.js";
import { wordsOf } from "../../src/shared/command-line.js";

function commandOf(line) {
  const { command, input } = parseWords(wordsOf(line.replace(/ > \S+$/, "")), commands);
  checkedInput(command, input, true);
  return command;
}

test("every example parses, passes its command's checks, and is in that command's help", () => {
  for (const line of firstSteps) commandOf(line);
  for (const line of examples) expect(helpFor(commandOf(line)).split("\n")).toContain(`  agentmux ${line}`);
  expect(commands.flatMap((command) => command.examples ?? [])).toHaveLength(examples.length);
  expect(() => commandOf("wait claude --until asleep")).toThrow("until");
});

test("every command that help lists has an example, and none is there twice", () => {
  expect(commands.filter((command) => !command.isInternal && !command.examples).map(({ name }) => name)).toEqual([]);
  expect(examples.filter((line, at) => examples.indexOf(line) !== at)).toEqual([]);
});

test("a shell's help ends with the first steps, so that they stay on the screen", () => {
  const { text } = commands.find(({ name }) => name === "help").run({ commands }, {});
  expect(text.split("\n").slice(-firstSteps.length)).toEqual(firstSteps.map((line) => `  agentmux ${line}`));
});
