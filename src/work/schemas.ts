// A capability's schema and input, from text to a value that the room may keep.

import { Worker } from "node:worker_threads";
import type { Capability } from "../room/work/types.js";
import { builtFile } from "../shared/build.js";
import { Queue } from "../shared/flow/queue.js";
import { callBytesMax, jsonDepthMax, schemaBytesMax, schemaCheckSecondsMax } from "../shared/limits.js";
import { Refusal } from "../shared/refusal.js";
import { jsonText, oneLine, quoted } from "../shared/text.js";
import type { SchemaCheck, SchemaNews } from "./schema-thread.js";

type JsonObject = Record<string, unknown>;

/** What the models' APIs take as the name of a tool's field. One bad name would fail every request of every agent. */
const fieldName = /^[\w.-]{1,64}$/;
const threadMegabytesMax = 128;

const isObject = (value: unknown): value is JsonObject =>
  typeof value === "object" && value !== null && !Array.isArray(value);

function isDeeperThan(depth: number, value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  return depth === 0 || Object.values(value).some((inner) => isDeeperThan(depth - 1, inner));
}

function objectOf(text: string, what: string, bytesMax: number): JsonObject {
  let value: unknown;
  try {
    value = JSON.parse(text.trim());
  } catch (error) {
    throw new Refusal(`The ${what} is no JSON: ${oneLine((error as Error).message)}. Put it in single quotes.`, true);
  }
  if (!isObject(value)) throw new Refusal(`The ${what} must be a JSON object, in { }.`, true);
  if (isDeeperThan(jsonDepthMax, value))
    throw new Refusal(`The ${what} is nested over ${jsonDepthMax} deep. Flatten it.`);
  if (Buffer.byteLength(jsonText(value)) > bytesMax)
    throw new Refusal(`The ${what} is over ${bytesMax / 1024} KB. Send less.`);
  return value;
}

function inThread(workerData: SchemaCheck): Promise<string | null> {
  const resourceLimits = { maxOldGenerationSizeMb: threadMegabytesMax };
  const thread = new Worker(builtFile("schemas.cjs"), { workerData, resourceLimits });
  let timer: NodeJS.Timeout | undefined;
  return new Promise<string | null>((resolve, reject) => {
    thread.on("message", (news: SchemaNews) => {
      if (news !== "started") return resolve(news.problem);
      const tooSlow = `checking took over ${schemaCheckSecondsMax} s, so the schema's patterns or references must be made simpler`;
      timer = setTimeout(resolve, schemaCheckSecondsMax * 1000, tooSlow);
    });
    thread.on("error", (error: NodeJS.ErrnoException) =>
      error.code === "ERR_WORKER_OUT_OF_MEMORY"
        ? resolve(`checking took over ${threadMegabytesMax} MB`)
        : reject(error),
    );
  }).finally(() => {
    clearTimeout(timer);
    return thread.terminate();
  });
}

const checks = new Queue();

/** One at a time, so that bad schemas take one core at most. */
function problemWith(check: SchemaCheck): Promise<string | null> {
  return checks.run(() => inThread(check));
}

/** Every schema is read as draft 2020-12, which is what MCP's tools have. */
export async function checkedSchema(text: string): Promise<JsonObject> {
  const { $schema: _draft, $async: _async, ...given } = objectOf(text, "schema", schemaBytesMax);
  const schema: JsonObject = { type: "object", ...given };
  if (schema.type !== "object")
    throw new Refusal('The schema must describe an object: give it "type": "object".', true);
  const odd = Object.keys(isObject(schema.properties) ? schema.properties : {}).find((name) => !fieldName.test(name));
  if (odd !== undefined)
    throw new Refusal(`${quoted(odd)} cannot name a field. Use up to 64 of a-z, A-Z, 0-9, ., - and _.`, true);
  const problem = await problemWith({ schema });
  if (problem)
    throw new Refusal(
      `The schema is refused: ${oneLine(problem, 400)}. Give a JSON Schema (2020-12) that stands alone.`,
      true,
    );
  return schema;
}

export async function checkedArguments({ name, schema }: Capability, input: string): Promise<JsonObject> {
  const value = objectOf(input, "input", callBytesMax);
  const problem = await problemWith({ schema, value });
  if (problem) throw new Refusal(`${name} was not called: ${oneLine(problem, 400)}. See: capabilities ${name}`, true);
  return value;
}
