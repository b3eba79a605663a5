// No field that a member may fill is without a limit. One whose schema names none has the default.
import * as z from "zod";
import { fieldCharsMax, fieldItemsMax } from "../shared/limits.js";
import { Refusal } from "../shared/refusal.js";
import type { Command } from "./command.js";

type Schema = z.core.JSONSchema.JSONSchema;

function excessOf(value: unknown, schemaOf: () => Schema): string | undefined {
  if (typeof value === "string" && value.length > fieldCharsMax && schemaOf().maxLength === undefined)
    return `it has ${value.length} characters and the limit is ${fieldCharsMax}`;
  if (!Array.isArray(value)) return undefined;
  if (value.length > fieldItemsMax && schemaOf().maxItems === undefined)
    return `it has ${value.length} items and the limit is ${fieldItemsMax}`;
  return value.map((item) => excessOf(item, () => schemaOf().items as Schema)).find(Boolean);
}

export function checkSizes({ name, input: schema, callers, runs }: Command, input: object): void {
  if (callers !== "anyone" || runs === "local") return;
  for (const [field, value] of Object.entries(input)) {
    // Making the JSON Schema is slow, and few values are large enough to need it.
    const excess = excessOf(value, () => z.toJSONSchema(schema, { io: "input" }).properties![field] as Schema);
    if (excess) throw new Refusal(`${name}: ${field}: ${excess}. See: help ${name}`, true);
  }
}
