// The manual's tables of settings follow the schema. After a change to it: node test/run.js test/commands --update
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import * as z from "zod";
import { settingsSchema } from "../../src/settings/schema.js";
import { shapeAt, shapeOf } from "../../src/settings/shapes.js";
import { valueText } from "../../src/settings/toml-edit.js";

const number = (value) => value.toLocaleString("en");

function rowOf([key, schema], isTop) {
  const shape = shapeOf(schema);
  expect(schema.description, `${key} needs a .describe() in the schema`).toBeTruthy();
  const range = shape instanceof z.ZodNumber ? `. From ${number(shape.minValue)} to ${number(shape.maxValue)}` : "";
  const meaning = (schema.description + range).replaceAll("|", "\\|");
  if (!isTop) return `| \`${key}\` | ${meaning} |`;
  if (shape instanceof z.ZodRecord) {
    return `| \`[${key}${shapeOf(shape.valueType) instanceof z.ZodString ? "" : ".NAME"}]\` | | ${meaning} |`;
  }
  const value = schema.parse(undefined);
  return `| \`${key}\` |${value === undefined ? "" : ` \`${valueText(value)}\``} | ${meaning} |`;
}

function tableOf(name) {
  const isTop = name === "settings";
  const rows = Object.entries(shapeAt(settingsSchema, isTop ? [] : [name, "NAME"]).shape);
  const head = isTop ? "| Setting | Default | Meaning |\n|---|---|---|" : "| Key | Meaning |\n|---|---|";
  return [head, ...rows.map((row) => rowOf(row, isTop))].join("\n");
}

test.each([
  ["docs/settings.md", ["settings", "agents", "commands"]],
  ["docs/providers.md", ["providers"]],
])("%s is what the schema says", async (file, wanted) => {
  const tables = [];
  const page = readFileSync(file, "utf8").replace(
    /(<!-- from the schema: (\w+) -->\n)(?:\n?\|.*\n)*/g,
    (_, mark, name) => tables.push(name) && `${mark}\n${tableOf(name)}\n`,
  );
  expect(tables).toEqual(wanted);
  await expect(page).toMatchFileSnapshot(`../../${file}`);
});
