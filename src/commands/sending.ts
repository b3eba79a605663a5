// What `say`, `dm` and `reply` share.
import { readFile, realpath, stat } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import type * as z from "zod";
import type { Upload } from "../room/conversation/attachments.js";
import { attachmentBytesMax, attachmentsMax } from "../shared/limits.js";
import { withHome } from "../shared/places.js";
import { Refusal } from "../shared/refusal.js";
import { oneLine } from "../shared/text.js";
import type { ServerContext } from "./command.js";
import { flag, list, messageWords } from "./fields.js";

export const sendingFields = {
  text: messageWords,
  attach: list("FILE", "Attach a file of up to 5 MB."),
  quiet: flag("Wake nobody."),
};

interface Sending extends z.output<z.ZodObject<typeof sendingFields>> {
  readonly channel?: string | undefined;
  readonly replyTo?: number | undefined;
  readonly to?: readonly string[] | undefined;
}

/** A process that closes a file loses every lock that it has on it, also those that SQLite took. */
async function isLocked(path: string, roomFolder: string): Promise<boolean> {
  const [file, folder] = await Promise.all([realpath(path), realpath(roomFolder)]);
  return ["room.db", "room.db-shm", "server.lock"].some((name) => file === join(folder, name));
}

async function uploadOf(given: string, cwd: string, roomFolder: string): Promise<Upload> {
  // No shell stands between the console and us.
  const path = resolve(cwd, withHome(given));
  const refusal = (cause: string): Refusal => new Refusal(`${oneLine(path)} cannot be attached: ${cause}`);
  const stats = await stat(path).catch(() => undefined);
  if (!stats?.isFile()) throw refusal(stats ? "it is no plain file." : "there is no such file.");
  if (await isLocked(path, roomFolder)) throw refusal("the room has it locked. Attach what backup or export writes.");
  const content = stats.size > attachmentBytesMax ? undefined : await readFile(path);
  if (content && content.length <= attachmentBytesMax) return { name: basename(path), content };
  throw refusal(
    `it has ${content?.length ?? stats.size} bytes and the limit is ${attachmentBytesMax >> 20} MB. Send its path.`,
  );
}

/** Unless told where, it goes where the operator is looking, or where the agent was asked. */
export async function send(
  { room, caller, cwd, team, ui, isFromScreen, uploads = [] }: ServerContext,
  { attach = [], ...saying }: Sending,
) {
  if (attach.length + uploads.length > attachmentsMax)
    throw new Refusal(`A message takes up to ${attachmentsMax} attachments. Send the rest in another.`);
  const shown = isFromScreen && !saying.channel ? ui.channels.shown : undefined;
  const files = attach.length > 0 ? await Promise.all(attach.map((path) => uploadOf(path, cwd, team.site.folder))) : [];
  const { id, channel, receipts } = await room.say({
    ...saying,
    files: [...files, ...uploads],
    author: caller.member.id,
    replyTo: saying.replyTo ?? shown?.thread,
    usualChannel: shown?.channel ?? caller.agent?.askedIn,
  });
  // An older room, or an answer that one has stored for a key, also has the quiet ones.
  const to = receipts.filter(({ urgency }) => urgency !== "quiet").map(({ to }) => to);
  return { id, to, ...(channel !== "general" && { channel }) };
}

export function sentText({ id, to, channel }: Awaited<ReturnType<typeof send>>): string {
  const where = !channel ? "" : channel.startsWith("@") ? " in private" : ` in #${channel}`;
  return `Sent #${id}${where}${to.length > 0 ? ` to ${to.join(", ")}` : ", waking nobody"}.`;
}
