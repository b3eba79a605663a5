// Checks a member's JSON Schema, or a value against it. A pattern or a reference may run for ever, so this is a
// thread of its own, which lasts for one check. Ajv's `compile` resolves references within the schema and fetches none.
import { parentPort, workerData } from "node:worker_threads";
import { Ajv2020, type ErrorObject } from "ajv/dist/2020.js";
import formats from "ajv-formats";

export interface SchemaCheck {
  readonly schema: Readonly<Record<string, unknown>>;
  readonly value?: unknown;
}

/** The thread says `started` once it has loaded, and then the problem, or null. */
export type SchemaNews = "started" | { readonly problem: string | null };

const problemsMax = 3;

function wordsFor({ instancePath, message, params }: ErrorObject): string {
  const detail = params.additionalProperty ?? params.unevaluatedProperty ?? params.allowedValues;
  return `input${instancePath} ${message}${detail === undefined ? "" : `: ${JSON.stringify(detail)}`}`;
}

function problemWith(ajv: Ajv2020, { schema, value }: SchemaCheck): string | null {
  try {
    const validate = ajv.compile(schema);
    // An empty input shows up a reference that leads to itself.
    const isValid = validate(value ?? {});
    return isValid || value === undefined ? null : validate.errors!.slice(0, problemsMax).map(wordsFor).join("; ");
  } catch (error) {
    return error instanceof RangeError ? "the schema refers to itself without end" : (error as Error).message;
  }
}

const ajv = new Ajv2020({ strict: false, logger: false, allErrors: true, ownProperties: true });
formats.default(ajv);
// Compiles the meta-schema, which is not the member's time.
ajv.validateSchema({});
const tell = (news: SchemaNews): void => parentPort!.postMessage(news);
tell("started");
tell({ problem: problemWith(ajv, workerData) });
