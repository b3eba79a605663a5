import type { Message } from "../room/types.js";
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
