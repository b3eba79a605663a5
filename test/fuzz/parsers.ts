// What must hold for any input to each parser of ours. Run as a program: parsers.js NAME SEED RUNS
import assert from "node:assert/strict";
import fc from "fast-check";
import { InputDecoder } from "../../keymaps/decoder.js";
import { keyNamed, parseKeyName } from "../../keymaps/key-names.js";
import { builtInProviders } from "../../providers/index.js";
import { writesIn } from "../../src/agents/writes/shell.js";
import { checkedInput, fieldsOf, parseWords } from "../../src/commands/grammar.js";
import { commands } from "../../src/commands/table.js";
import { wordsOf } from "../../src/shared/command-line.js";
import { messageBytesMax } from "../../src/shared/limits.js";
import { checkedMentionsIn } from "../../src/shared/mentions.js";
import { Refusal } from "../../src/shared/refusal.js";
import { plainText } from "../../src/shared/text.js";
import { nearly, textOf } from "./texts.js";

/** The only error allowed is a refusal: one short line that a terminal does not act on. */
function mayRefuse(parse) {
  try {
    parse();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    assert.match(error.message, /^\P{Cc}{1,600}$/u);
  }
}

const escapes = "\x1b \x1b[ \x1bO \x1b] \x1bP \x1b\\ \x07 \x1b[< \x1b[M \x1b[200~ \x1b[201~ \x9b".split(" ");
const keyBytes = textOf(
  [...escapes, ..."0159;:?>~uAMmRI\r\x7f\xc3\xe4\xf0\x80\xff", "27;", "57441", "1114112"],
  20_000,
);
const keyNames = textOf(["C-", "M-", "S-", "Ctrl", "alt", "+", "-", "^", "b", "F", "12", "Enter", " ", "é"], 2000);

const flags = [...new Set(commands.flatMap(fieldsOf).map(({ flag }) => ` ${flag}`))];
const lineParts = [
  " ",
  " ",
  "'",
  '"',
  "\\",
  "=",
  "-",
  " -- ",
  " -r ",
  " x",
  " 1",
  " -1",
  " 1e999",
  " __proto__",
  "\x1b[2J",
];
const commandLine = fc
  .tuple(
    fc.constantFrom(...commands),
    fc.array(fc.oneof(textOf(lineParts, 90_000), fc.constantFrom(...flags)), { maxLength: 3 }),
  )
  .map(([{ name }, rest]) => `${name} ${rest.join("")}`);

const names = ["ada", "bob-2"];
const message = textOf([..."@!`\n ,./\\-_é", "```", "@ada", "@Bob-2", "@everyone", "x", ...escapes], messageBytesMax);

const shell = textOf(
  [
    "rm ",
    "cd ",
    "git ",
    "sed -i ",
    "sh -c ",
    "eval ",
    "env ",
    "xargs ",
    "a=",
    "$a",
    "$(",
    "${",
    "$((",
    "<<E\n",
    "\nE\n",
    "if ",
    " then ",
    "../",
    "*** Update File: ",
    ..." x;|&<>(){}[]*`'\"\\\n,",
  ],
  100_000,
);
const oneOf = (words) => fc.constantFrom(...words.split(" "));
const toolInput = nearly({ command: shell, cmd: shell, file_path: shell, filePath: fc.string(), workdir: fc.string() });
const toolName = oneOf("Bash Edit Write apply_patch replace write bash run_shell_command run_terminal_command");
const hookPayload = nearly({
  hook_event_name: oneOf(
    "PreToolUse PostToolUse PermissionRequest UserPromptSubmit Stop StopFailure SessionStart BeforeTool AfterAgent preToolUse constructor",
  ),
  ...{ tool_name: toolName, toolName, tool_input: toolInput, toolInput },
  ...{ session_id: fc.string(), cwd: fc.string(), prompt: fc.string(), last_assistant_message: fc.string() },
});

const properties = {
  keys: fc.property(keyBytes, fc.integer({ min: 1, max: 4096 }), keyNames, (text, readSize, spelling) => {
    const inputs = [];
    const decoder = new InputDecoder((decoded) => {
      for (const input of decoded) inputs.push(input);
    });
    const bytes = Buffer.from(text, "latin1");
    for (let at = 0; at < bytes.length; at += readSize) decoder.feed(bytes.subarray(at, at + readSize));
    decoder.close();
    for (const input of inputs) if (input.type === "paste") assert.ok(!input.text.includes("\x1b[201~"));
    const name = parseKeyName(spelling);
    if (name) assert.equal(keyNamed(name).name, name);
  }),

  "command lines": fc.property(commandLine, (line) =>
    mayRefuse(() => {
      const { command, input, wantsHelp } = parseWords(wordsOf(line), commands);
      if (!wantsHelp) checkedInput(command, input, true);
    }),
  ),

  mentions: fc.property(message, (raw) =>
    mayRefuse(() => {
      const text = plainText(raw.slice(0, messageBytesMax));
      assert.doesNotMatch(text, /[^\P{Cc}\n\t]/u);
      for (const { name, steers, start, end } of checkedMentionsIn(text, names)) {
        assert.equal(text.slice(start, end).toLowerCase(), `${steers ? "!" : ""}@${name}`);
      }
    }),
  ),

  "hook payloads": fc.property(hookPayload, (payload) => {
    for (const provider of builtInProviders) {
      const event = provider.readHook(payload);
      if (!event) continue;
      for (const text of [
        event.text,
        event.answer,
        event.tool?.command,
        event.tool?.cwd,
        ...(event.tool?.paths ?? []),
      ]) {
        assert.equal(typeof (text ?? ""), "string");
      }
      JSON.stringify(provider.answerHook(event, { refusal: "No." }));
    }
  }),

  "shell commands": fc.property(shell, (command) => {
    for (const { path } of writesIn(command, "/project")) assert.equal(typeof path, "string");
  }),
};

const [name, seed, numRuns] = process.argv.slice(2);
const {
  failed,
  numRuns: done,
  counterexample,
  errorInstance,
} = fc.check(properties[name], {
  seed: Number(seed),
  numRuns: Number(numRuns),
  endOnFailure: true,
});
console.log(
  failed
    ? `${errorInstance.stack.slice(0, 1500)}\nfor ${fc.stringify(counterexample).slice(0, 1000)}`
    : `${done} inputs held`,
);
