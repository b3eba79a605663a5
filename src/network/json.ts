// The bodies of requests and answers.
import { bodyLimit } from "hono/body-limit";
import type { Message } from "../room/types.js";
import type { Call } from "./context.js";
import { HttpRefusal } from "./http-refusal.js";
import type { WireAttachment } from "./wire.js";

/** An attachment's path means nothing on another machine, so its address stands in its place. */
export function wireJson(value: unknown): string {
  return JSON.stringify(value ?? {}, function (this: Partial<Message>, key, field) {
    if (key !== "attachments" || !Array.isArray(field)) return field;
    return field.map(
      ({ name, bytes }, at): WireAttachment => ({ name, bytes, url: `/api/attachments/${this.id}/${at}` }),
    );
  });
}

export const jsonAnswer = (c: Call, value: unknown): Response =>
  c.body(`${wireJson(value)}\n`, 200, { "content-type": "application/json" });

export const bodyUpTo = (maxSize: number) =>
  bodyLimit({
    maxSize,
    onError() {
      throw new HttpRefusal(413, `The request is over ${maxSize >> 10} KB. Send less.`);
    },
  });

export function objectIn(text: string): Record<string, unknown> {
  let value: unknown;
  try {
    value = JSON.parse(text.trim() || "{}");
  } catch {}
  if (typeof value === "object" && value !== null && !Array.isArray(value)) return value as Record<string, unknown>;
  throw new HttpRefusal(400, 'The body is no JSON object. Send one like {"text": "hello"}.');
}
