// What is wrong with a TOML file, in TOML's words.
import * as z from "zod";
import { quoted, suggestion } from "../shared/text.js";
import { keysAt, shapeAt } from "./shapes.js";
import type { Path } from "./toml-lines.js";

const tomlWords: Readonly<Record<string, string>> = {
  string: "text in quotes",
  boolean: "true or false",
  number: "a whole number",
  int: "a whole number",
  array: 'a list, such as ["a", "b"]',
  object: "a table",
  record: "a table",
};

const typeWanted = (issue: z.core.$ZodIssue | undefined): string | undefined =>
  issue?.code === "invalid_type" && issue.path.length === 0 ? (tomlWords[issue.expected] ?? issue.expected) : undefined;

/** The issues must come from a parse with `reportInput`. */
export function explained(
  issues: readonly z.core.$ZodIssue[],
  schema: z.ZodType,
  within: Path = [],
): { path: Path; problem: string } {
  // A misspelt key comes first, since it also leaves the right one missing.
  const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? issues[0]!;
  const path = [...within, ...issue.path.map(String)];
  switch (issue.code) {
    case "unrecognized_keys": {
      const key = issue.keys[0]!;
      const advice = moveAdvice([...path, key], schema) || suggestion(key, keysAt(schema, path));
      return { path: [...path, key], problem: `there is no setting ${quoted(key)} here. ${advice}` };
    }
    case "invalid_key":
      return { path, problem: sentence(issue.issues[0]!.message) };
    case "invalid_type": {
      const isAstray = shapeAt(schema, path.slice(0, -1)) instanceof z.ZodRecord;
      const advice = (isAstray && moveAdvice(path, schema)) || quotesAdvice(issue);
      const wanted = typeWanted({ ...issue, path: [] });
      return { path, problem: `it ${issue.input === undefined ? "is missing, and " : ""}must be ${wanted}. ${advice}` };
    }
    case "invalid_value": {
      const choices = issue.values.map(String);
      const advice = suggestion(String(issue.input), choices);
      return { path, problem: `it cannot be ${quoted(String(issue.input ?? ""))}. ${advice}` };
    }
    case "invalid_union": {
      const ofRightType = issue.errors.find((side) => !typeWanted(side[0]));
      if (ofRightType) return explained(ofRightType, schema, path);
      const wanted = issue.errors.map((side) => typeWanted(side[0])).join(", or ");
      return { path, problem: wanted ? `it must be ${wanted}.` : sentence(issue.message) };
    }
    default:
      return { path, problem: sentence(issue.message) };
  }
}

/** Everything after a [table] line belongs to that table, which surprises people. */
function moveAdvice(path: Path, schema: z.ZodType): string {
  return path.length > 1 && keysAt(schema, []).includes(path.at(-1)!) ? "Move it above the first [table]." : "";
}

/** "It must be a number" makes no sense to someone who sees one there. */
function quotesAdvice({ expected, input }: z.core.$ZodIssueInvalidType): string {
  const meant = { number: /^\d+$/, boolean: /^(true|false)$/ }[expected as string];
  return typeof input === "string" && meant?.test(input) ? "Leave the quotes out." : "";
}

const sentence = (text: string): string => (/[.?…]$/.test(text) ? text : `${text}.`);
