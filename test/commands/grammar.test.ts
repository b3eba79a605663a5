import { expect, test } from "vitest";
import { keymaps } from "../../keymaps/presets.js";
import { checkedInput, helpFor, parseWords, wordsIn } from "../../src/commands/grammar.js";
import { commands } from "../../src/commands/table.js";
import { wordsOf } from "../../src/shared/command-line.js";

function inputOf(line) {
  const { command, input } = parseWords(wordsOf(line), commands);
  return checkedInput(command, input, true);
}

test.each([
  ["say hello there --quiet", { text: "hello there", quiet: true }],
  ["say '- first item'", { text: "- first item" }],
  ["say -- --quiet", { text: "--quiet" }],
  ["say 42 --reply-to 7", { text: "42", reply_to: 7 }],
  ["type dev ''", { pane: "dev", text: "" }],
  ["type 1 007", { pane: "1", text: "007" }],
  ["history --query 12 --limit=5", { query: "12", limit: 5 }],
  ["WAIT dev --until Idle --timeout .5", { pane: "dev", until: "idle", timeout: 0.5 }],
  [
    "up claude --cmd a --cmd 'b c' codex --no-console",
    { agents: ["claude", "codex"], cmd: ["a", "b c"], no_console: true },
  ],
  [
    "up claude --args 'claude=--model x' --args '--verbose -c'",
    { agents: ["claude"], args: ["claude=--model x", "--verbose -c"] },
  ],
  ["exec claude --json -r '-p x'", { provider: "claude", args: ["--json", "-r", "-p x"] }],
  ["stick pass --artifacts a b --status s --next-action n", { artifacts: ["a", "b"], status: "s", next_action: "n" }],
])("%s", (line, input) => {
  expect(inputOf(line)).toEqual(input);
});

test("every command has a name of its own, takes -r and --json, and fits its help in 100 columns", () => {
  expect(new Set(commands.map(({ name }) => name)).size).toBe(commands.length);
  for (const command of commands) {
    expect(helpFor(command)).toMatch(/--room.*--json/s);
    expect(
      helpFor(command)
        .split("\n")
        .filter((line) => line.length > 100),
    ).toEqual([]);
  }
});

test("every key of every preset is bound to a line that the table accepts", () => {
  const lines = Object.values(keymaps).flatMap(({ prefixed, root }) => [
    ...Object.values(prefixed),
    ...Object.values(root),
  ]);
  expect(lines.length).toBeGreaterThan(50);
  for (const line of lines) expect(() => inputOf(line), line).not.toThrow();
});

test("a line splits into the words that a shell would make of it", () => {
  expect(wordsOf(String.raw` a\ b 'it'"'"'s C:\x' "q\"\\ \n" '' $HOME`)).toEqual([
    "a b",
    "it's C:\\x",
    'q"\\ \\n',
    "",
    "$HOME",
  ]);
  expect(wordsOf(String.raw`"'"'\\'`)).toEqual(["'\\\\"]);
  for (const line of [`say "${"x".repeat(100_000)}`, "say it's"]) expect(() => wordsOf(line)).toThrow("not closed");
});

test.each([
  [
    `task add Fix codex's "big" bug --criteria "it isn't slow"`,
    { title: `Fix codex's "big" bug`, criteria: ["it isn't slow"] },
  ],
  [`task add --details='a b' -- 'it'\\''s  so'`, { title: "it's  so", details: "a b" }],
  [`capability answer C1 {"a": "b c" }`, { call: "C1", text: `{"a": "b c" }` }],
  [`remind "in 20m" look in C:\\logs`, { text: "in 20m look in C:\\logs" }],
])("the prose in %s keeps its quotes", (line, input) => {
  expect(parseWords(wordsIn(line, commands), commands).input).toEqual(input);
});
