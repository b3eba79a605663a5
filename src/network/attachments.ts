// Files coming in with a message, and going out again. Whatever they hold, no browser runs them.

import { readFile } from "node:fs/promises";
import { extname } from "node:path";
import type { Upload } from "../room/conversation/attachments.js";
import type { Room } from "../room/rules.js";
import { hourMs } from "../shared/durations.js";
import { attachmentBytesMax, attachmentsMax, uploadBytesPerHourMax } from "../shared/limits.js";
import { Refusal } from "../shared/refusal.js";
import { quoted } from "../shared/text.js";
import type { Call } from "./context.js";
import { HttpRefusal } from "./http-refusal.js";

const nameCharsMax = 200;

/** SVG is left out, since it can hold a script. */
const pictureTypes = new Map([
  [".png", "image/png"],
  [".jpg", "image/jpeg"],
  [".jpeg", "image/jpeg"],
  [".gif", "image/gif"],
  [".webp", "image/webp"],
]);

export class Uploads {
  private hourEndsAt = 0;
  private readonly bytesByMember = new Map<number, number>();

  /** A form with the command's JSON as `input`, and files as `attach`. */
  async read(c: Call): Promise<{ input: string; files: Upload[] }> {
    const misuse = (): HttpRefusal =>
      new HttpRefusal(400, `The form takes the JSON as "input" and files as "attach", as in curl -F attach=@FILE.`);
    const form = await c.req.formData().catch(() => Promise.reject(misuse()));
    const input = form.get("input") ?? "";
    const files = form.getAll("attach").filter((part) => typeof part !== "string");
    if (typeof input !== "string" || [...form.keys()].length !== files.length + Number(form.has("input")))
      throw misuse();
    if (files.length > attachmentsMax)
      throw new HttpRefusal(413, `A message takes up to ${attachmentsMax} attachments. Send the rest in another.`);
    const large = files.find(({ size }) => size > attachmentBytesMax);
    if (large) throw new HttpRefusal(413, `${quoted(large.name)} is over ${attachmentBytesMax >> 20} MB, the limit.`);
    for (const { size } of files) this.count(c.var.caller.member.id, size);
    const uploadOf = async (file: (typeof files)[number]): Promise<Upload> => ({
      name: file.name.split(/[\\/]/).at(-1)!.slice(-nameCharsMax) || "file",
      content: new Uint8Array(await file.arrayBuffer()),
    });
    return { input, files: await Promise.all(files.map(uploadOf)) };
  }

  /** Refuses what is over the member's hourly limit. */
  count(member: number, bytes: number): void {
    if (performance.now() >= this.hourEndsAt) {
      this.hourEndsAt = performance.now() + hourMs;
      this.bytesByMember.clear();
    }
    const total = (this.bytesByMember.get(member) ?? 0) + bytes;
    if (total > uploadBytesPerHourMax)
      throw new HttpRefusal(429, `A member may upload ${uploadBytesPerHourMax >> 20} MB in an hour. Send it later.`);
    this.bytesByMember.set(member, total);
  }
}

export async function download(c: Call, room: Room): Promise<Response> {
  const missing = new HttpRefusal(404, "There is no such attachment. A message lists its own.");
  const message = await room
    .trace({ member: c.var.caller.member.id, id: Number(c.req.param("message")) })
    .catch((error) => Promise.reject(error instanceof Refusal ? missing : error));
  const attachment = message.attachments?.[Number(c.req.param("place"))];
  if (!attachment) throw missing;
  const content = await readFile(attachment.path).catch(() => Promise.reject(missing));
  const name = encodeURIComponent(attachment.name).replace(/['()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);
  return c.body(content, 200, {
    "content-type": pictureTypes.get(extname(attachment.path)) ?? "application/octet-stream",
    "content-disposition": `attachment; filename*=UTF-8''${name}`,
    "content-security-policy": "default-src 'none'; sandbox",
  });
}
