// What is wrong with the settings, and on which line.
import * as z from "zod";
import { quoted, suggestion } from "../shared/text.js";
import { settingsSchema } from "./schema.js";

const tomlWords: Readonly<Record<string, string>> = {
  string: "text in quotes",
  boolean: "true or false",
  number: "a whole number",
  int: "a whole number",
  array: 'a list, such as ["a", "b"]',
  object: "a table",
  record: "a table",
};

/** A misspelt key comes first, since it also leaves the right one missing. */
export function explained(issues: readonly z.core.$ZodIssue[]): { path: string[]; problem: string } {
  const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? issues[0]!;
  const path = issue.path.map(String);
  switch (issue.code) {
    case "unrecognized_keys": {
      const key = issue.keys[0]!;
      // Everything after a [table] line belongs to that table, which surprises people.
      const isMisplaced = path.length > 0 && Object.hasOwn(settingsSchema.shape, key);
      const advice = isMisplaced ? "Move it above the first [table]." : suggestion(key, keysAt(path));
      return { path: [...path, key], problem: `there is no setting ${quoted(key)} here. ${advice}` };
    }
    case "invalid_key":
      return { path, problem: `${issue.issues[0]?.message}.` };
    case "invalid_type":
      return { path, problem: `it must be ${tomlWords[issue.expected] ?? issue.expected}.` };
    default:
      return { path, problem: `${issue.message}.` };
  }
}

function keysAt(path: readonly string[]): string[] {
  let schema: unknown = settingsSchema;
  for (const key of path) {
    schema = schema instanceof z.ZodRecord ? schema.valueType : (schema as z.ZodObject).shape[key];
    while (schema instanceof z.ZodOptional || schema instanceof z.ZodDefault) schema = schema.unwrap();
  }
  return Object.keys((schema as z.ZodObject).shape);
}

/** The TOML parser keeps no positions, so this finds each part of the path in turn, as a whole key. */
export function lineOf(text: string, path: readonly string[]): number {
  const normal = (words: string): string => words.toLowerCase().replaceAll("-", "_");
  const keysByLine = text.split("\n").map((line) => normal(line.split(/[=#]/)[0]!).split(/[\s.[\]"']+/));
  let found = 0;
  for (const part of path) {
    const line = keysByLine.findIndex((keys, index) => index >= found && keys.includes(normal(part)));
    found = Math.max(found, line);
  }
  return found + 1;
}
