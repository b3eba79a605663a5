// Command lines, for the shell, the console, key bindings and the `command` tool alike.
import { CommanderError, Option, Command as Parser } from "commander";
import * as z from "zod";
import { wordsOf } from "../shared/command-line.js";
import { Refusal } from "../shared/refusal.js";
import { oneLine, quoted, suggestion } from "../shared/text.js";
import type { Command } from "./command.js";
import { examplesText } from "./examples.js";
import { checkSizes } from "./sizes.js";

export interface Field {
  readonly name: string;
  readonly flag: string;
  readonly type: string;
  readonly description: string;
  readonly value: string;
  readonly choices: readonly string[];
}

export interface Invocation {
  readonly command: Command;
  readonly input: Record<string, unknown>;
  readonly room: string | undefined;
  readonly wantsJson: boolean;
  readonly wantsHelp: boolean;
}

export function fieldsOf(command: Command): Field[] {
  const { properties = {} } = z.toJSONSchema(command.input, { io: "input" });
  return Object.entries(properties as Record<string, z.core.JSONSchema.JSONSchema>).map(([name, schema]) => {
    const choices = (schema.enum ?? []).map(String);
    const type = String(schema.type);
    const value = String(schema.value ?? (type === "string" ? name.toUpperCase() : "N"));
    const description = [schema.description, choices.length > 0 && `One of: ${choices.join(", ")}.`]
      .filter(Boolean)
      .join(" ");
    return { name, flag: `--${name.replaceAll("_", "-")}`, type, description, value, choices };
  });
}

export function positionalsOf(command: Command): { name: string; syntax: string }[] {
  return (command.positional?.split(" ") ?? []).map((syntax) => ({ name: syntax.replace(/\W/g, ""), syntax }));
}

/** A refusal suggests only commands that are `usable`. */
export function commandIn(words: readonly string[], commands: readonly Command[], usable = commands): Command {
  const [first = "", second] = words.slice(0, 2).map((word) => word.toLowerCase());
  const found =
    commands.find(({ name }) => name === `${first} ${second}`) ?? commands.find(({ name }) => name === first);
  if (found && !found.isInternal) return found;
  const names = usable.filter(({ isInternal }) => !isInternal).map(({ name }) => name);
  const family = names.filter((name) => name.startsWith(`${first} `));
  if (family.length > 0) throw new Refusal(`${first} needs a second word. Choose from ${family.join(", ")}.`, true);
  // A model may write a command as it would a tool: stick_take.
  const choices = first.includes("_") ? names : [...new Set(names.map((name) => name.split(" ")[0]!))];
  const advice = suggestion(first.replace("_", " "), choices);
  const wayOut = advice.startsWith("Did") ? advice : "help lists them.";
  throw new Refusal(`There is no command ${quoted(words[0] ?? "")}. ${wayOut}`, true);
}

/** Marks a word that opens with a dash and yet is prose, such as "- first item". No argument can hold a NUL. */
const prose = "\0";

export const commonOptions = [
  { flags: "-r, --room <NAME>", description: "Default: the room of this checkout." },
  { flags: "--json", description: "Print the result as JSON." },
];

function parserFor(command: Command): Parser {
  const parser = new Parser(`agentmux ${command.name}`).description(command.summary);
  parser
    .exitOverride()
    .helpOption(false)
    .configureOutput({ writeErr: () => {} })
    .configureHelp({ helpWidth: 100 });
  const fields = fieldsOf(command);
  const positionals = positionalsOf(command);
  for (const { name, syntax } of positionals)
    parser.argument(syntax, fields.find((field) => field.name === name)?.description);
  for (const field of fields.filter(({ name }) => !positionals.some((positional) => positional.name === name))) {
    const isValueOptional = field.value.startsWith("[");
    const value = field.type === "boolean" ? "" : isValueOptional ? ` ${field.value}` : ` <${field.value}>`;
    const option = new Option(field.flag + value, field.description);
    if (field.type === "array") option.argParser((value, earlier: string[] = []) => [...earlier, value]);
    parser.addOption(option);
  }
  if (command.isFreeText) parser.allowUnknownOption();
  // What follows the program's name belongs to that program.
  if (command.positional?.endsWith("[args...]")) parser.passThroughOptions();
  for (const { flags, description } of commonOptions) parser.option(flags, description);
  return parser;
}

export function helpFor(command: Command): string {
  const usage = parserFor(command).helpInformation().trimEnd();
  return command.examples ? `${usage}\n\n${examplesText(command.examples)}` : usage;
}

/** A line's words, as a shell splits it. Free text keeps its quotes and backslashes. */
export function wordsIn(line: string, commands: readonly Command[]): string[] {
  const opening = `${line.trim().toLowerCase().split(/\s+/, 2).join(" ")} `;
  if (commands.some(({ name, isProse }) => isProse && opening.startsWith(`${name} `))) return proseWords(line);
  const words = line.match(/"[^"]*"(?!\S)|'[^']*'(?!\S)|\S+/g) ?? [];
  if (!commands.some(({ name, isFreeText }) => isFreeText && name === words[0]?.toLowerCase())) return wordsOf(line);
  return words.map((word, at) => (words[at - 1]?.startsWith("--") ? word.replace(/^(["'])(.*)\1$/s, "$2") : word));
}

const quotedWord = /(?:--[\w-]+=)?(?:'[^']*'|"(?:[^"\\]|\\.)*"|\\')+(?!\S)/s;

function proseWords(line: string): string[] {
  const words = [...line.matchAll(new RegExp(`(${quotedWord.source})|\\S+`, "gs"))];
  const keepsQuotes = words.some(([word, inQuotes]) => !inQuotes && /['"]/.test(word));
  return words.map(([word, inQuotes], at) => {
    const isFlagsValue = word.startsWith("--") || words[at - 1]?.[0].startsWith("--");
    return inQuotes && (isFlagsValue || !keepsQuotes) ? wordsOf(word)[0]! : word;
  });
}

export function parseWords(words: readonly string[], commands: readonly Command[], usable = commands): Invocation {
  const command = commandIn(words, commands, usable);
  const rest = words
    .slice(command.name.split(" ").length)
    .map((word) => (/^-[^=]*\s/.test(word) || (command.isFreeText && /^-[^-]./.test(word)) ? prose + word : word));
  const parser = parserFor(command).option("-h, --help");
  try {
    parser.parse(rest, { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    const cause = oneLine(error.message.replace(/^error: /, "")).replace(/\.$/, "");
    const mayBeText = error.code === "commander.unknownOption" && command.positional?.includes("text");
    const advice = mayBeText ? "Put -- before text that starts with a dash, or see" : "See";
    if (!parser.opts().help) throw new Refusal(`${command.name}: ${cause}. ${advice}: help ${command.name}`, true);
  }
  const options = parser.opts();
  const positionals = positionalsOf(command);
  const input: Record<string, unknown> = {};
  for (const field of fieldsOf(command)) {
    const position = positionals.findIndex(({ name }) => name === field.name);
    const option = new Option(field.flag);
    // Commander reads `--no-console` as `console`, true unless given.
    const given = option.negate ? !options[option.attributeName()] || undefined : options[option.attributeName()];
    const value = typed(position < 0 ? given : parser.processedArgs[position], field);
    if (value !== undefined) input[field.name] = value;
  }
  return { command, input, room: options.room, wantsJson: options.json === true, wantsHelp: options.help === true };
}

function typed(given: string | string[] | boolean | undefined, field: Field): unknown {
  // A flag whose value may be left out.
  if (given === true && field.type === "string") return "";
  if (given === undefined || typeof given === "boolean") return given;
  const words = [given].flat().map((word) => word.replace(prose, ""));
  if (words.length === 0) return undefined;
  if (field.type === "array") return words;
  const text = words.join(" ");
  if (field.choices.length > 0) return text.toLowerCase();
  return field.type !== "string" && /^-?\d*\.?\d+$/.test(text) ? Number(text) : text;
}

/** For any caller but the operator. */
export function checkMemberMayCall({ name, callers }: Command, member: string): void {
  if (callers === "anyone") return;
  throw new Refusal(`Only the operator may run ${name}, and you are ${member}. Ask them with say.`);
}

/** The command's input, checked and with its defaults filled in. */
export function checkedInput(command: Command, input: unknown, isOperator: boolean): never {
  const given = isOperator && command.operatorDefaults ? { ...command.operatorDefaults, ...(input as object) } : input;
  const checked = command.input.safeParse(given, {
    error: (issue) => (issue.input === undefined ? "it is missing" : undefined),
  });
  if (checked.success) {
    checkSizes(command, checked.data);
    return checked.data as never;
  }
  const { path, message } = checked.error.issues[0]!;
  const place = [command.name, ...path.slice(0, 1)].join(": ");
  throw new Refusal(`${place}: ${oneLine(message).replace(/^Invalid \w+: /, "")}. See: help ${command.name}`, true);
}
