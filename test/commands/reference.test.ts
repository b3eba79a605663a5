// The manual's pages follow the code. After a change to a command: node test/run.js test/commands --update
import { expect, test } from "vitest";
import { fieldsOf, positionalsOf } from "../../src/commands/grammar.js";
import { commands } from "../../src/commands/table.js";

const opening = `# Commands

Generated from the command table by \`node test/run.js test/commands --update\`.

A command is the same in a shell (\`agentmux say hello\`), in the console (\`/say hello\`), in a key binding and in the
MCP tool \`command\`. \`agentmux help COMMAND\` prints its entry.

- \`-r, --room NAME\` picks the room. The default is the pane's room inside a pane, and else that of the current checkout.
- \`--json\` prints the result as one line of JSON.
- Exit 0 is success, 1 a refusal or failure, 2 wrong usage. An error is one line on stderr.
- Inside an agent's or a \`--cmd\` pane the CLI acts as that pane's member, and anywhere else as the operator.
- \`--\` ends the options, as in \`agentmux type dev -- --help\`.
`;

const places = { local: "Runs in a shell only.", client: "Needs an attached terminal." };
const cell = (text) => text.replaceAll("|", "\\|");

function entryOf(command, at, all) {
  const { name, summary, positional, runs, callers, tool } = command;
  const rows = fieldsOf(command).flatMap(({ name: field, flag, type, value, description }) => {
    const syntax = positionalsOf(command).find((each) => each.name === field)?.syntax;
    if (syntax && !description) return [];
    return `| \`${cell(syntax ?? (type === "boolean" ? flag : `${flag} ${value}`))}\` | ${cell(description)} |`;
  });
  const facts = [
    callers === "operator" && "Operator only.",
    places[runs],
    tool && `MCP tool \`${name.replace(" ", "_")}\`.`,
  ];
  return [
    ...(command.group === all[at - 1]?.group ? [] : [`## ${command.group}`]),
    `### \`${[name, positional].filter(Boolean).join(" ")}\``,
    [summary, ...facts].filter(Boolean).join(" "),
    ...(rows.length > 0 ? [["| Argument | Meaning |", "|---|---|", ...rows].join("\n")] : []),
    ...(command.examples ? [["```sh", ...command.examples.map((line) => `agentmux ${line}`), "```"].join("\n")] : []),
  ].join("\n\n");
}

test("docs/commands.md is what the command table says", async () => {
  const entries = commands.filter(({ isInternal }) => !isInternal).map(entryOf);
  await expect(`${opening}\n${entries.join("\n\n")}\n`).toMatchFileSnapshot("../../docs/commands.md");
});
