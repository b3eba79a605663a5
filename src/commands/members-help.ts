// Help for a member, who is mostly a model: only what it may call, in the form in which it calls it.
import type { Caller } from "../agents/site.js";
import { table } from "../shared/text.js";
import type { Command } from "./command.js";
import { fieldsOf, positionalsOf } from "./grammar.js";

export const toolName = ({ name }: Command): string => name.replace(/[ -]/g, "_");

export function isOpenTo({ member, remote }: Caller, command: Command): boolean {
  if (command.runs === "local") return false;
  return remote ? remote.fieldsOf(command) !== undefined : member.kind === "operator" || command.callers === "anyone";
}

/** An invited member may have nothing but curl. */
export function howToRun({ remote }: Caller): string {
  return `Give such lines to the command tool${remote ? ', or POST them to /api/command as {"line": "..."}' : ""}.`;
}

export function helpForMember(caller: Caller, command: Command): string {
  const { name, summary, positional, tool, examples = [] } = command;
  if (!isOpenTo(caller, command)) return `${name}: ${summary}\nYou cannot run it here. Ask the operator with say.`;
  const open = caller.remote?.fieldsOf(command) ?? Object.keys(command.input.shape);
  const byPosition = positionalsOf(command).map((each) => each.name);
  const rows = fieldsOf(command)
    .filter((field) => open.includes(field.name) && field.name !== "idempotency_key")
    .filter(({ description }) => !description.endsWith("Operator only."))
    .map((field) => {
      const flag = field.type === "boolean" ? field.flag : `${field.flag} ${field.value}`;
      return [`  ${byPosition.includes(field.name) ? field.name : flag}`, field.description];
    });
  return [
    `${[name, positional].filter(Boolean).join(" ")}: ${summary}`,
    table(rows.filter(([what, description]) => description || what!.includes("--"))),
    ...examples.map((line) => `Example: ${line}`),
    howToRun(caller),
    tool && command.isToolFor?.(caller) !== false && `Or call the tool ${toolName(command)}(${tool.join(", ")}).`,
  ]
    .filter(Boolean)
    .join("\n");
}
