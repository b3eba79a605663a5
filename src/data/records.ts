// All that a room holds, as far as the operator may read it, one record at a time.
import { basename, join } from "node:path";
import { channelNamed, channelsKnownTo, mayRead } from "../room/conversation/channels.js";
import { messageWithId } from "../room/conversation/messages.js";
import { operatorId } from "../room/members/members.js";
import { type Note, noteRules } from "../room/memory/notes.js";
import { runRules, type StoredRun } from "../room/runs.js";
import { turns } from "../room/stick/turns.js";
import type { Store } from "../room/storage/store.js";
import type { Channel, Member, Message, Turn } from "../room/types.js";
import { remindersOf } from "../room/work/reminders.js";
import { taskWithId } from "../room/work/tasks.js";
import type { Reminder, Task } from "../room/work/types.js";
import { version } from "../shared/version.js";

export type ExportRecord =
  | { type: "room"; name: string; exportedAt: string; version: string; privateChannelsLeftOut: number }
  | ({ type: "member" } & Pick<Member, "name" | "kind" | "provider">)
  | ({ type: "channel"; isArchived: boolean } & Pick<Channel, "name" | "kind" | "topic">)
  | ({ type: "message" } & Message)
  | ({ type: "task" } & Task)
  | ({ type: "note" } & Note)
  | ({ type: "reminder" } & Reminder)
  | ({ type: "turn" } & Turn)
  | { type: "run"; id: number; plan: string; task: string; state: string; entries: StoredRun["entries"] };

export interface Selection {
  readonly room: string;
  readonly folder: string;
  /** Only the messages of this one. */
  readonly channel?: string | undefined;
  /** Also the private channels and direct conversations that the operator is in. */
  readonly hasPrivate: boolean;
}

const idsOf = (store: Store, sql: string, ...values: number[]): number[] =>
  store.all<{ id: number }>(sql, ...values).map(({ id }) => id);

/** A channel's record is followed by its messages, each thread's replies right after its first message. */
export function* recordsOf(store: Store, { room, folder, channel, hasPrivate }: Selection): Generator<ExportRecord> {
  const known = channel === undefined ? channelsKnownTo(store, operatorId) : [channelNamed(store, operatorId, channel)];
  const channels = known.filter(
    ({ id, kind }) => kind === "public" || ((hasPrivate || channel !== undefined) && mayRead(store, operatorId, id)),
  );
  const privateChannelsLeftOut = known.length - channels.length;
  yield { type: "room", name: room, exportedAt: new Date().toISOString(), version, privateChannelsLeftOut };
  const members = "SELECT name, kind, provider FROM members WHERE kind != 'system' ORDER BY id";
  if (channel === undefined) for (const member of store.all<Member>(members)) yield { type: "member", ...member };
  for (const { id, name, kind, topic, isArchived } of channels) {
    yield { type: "channel", name, kind, topic, isArchived: Boolean(isArchived) };
    for (const each of idsOf(
      store,
      "SELECT id FROM messages WHERE channel = ? ORDER BY coalesce(thread, id), id",
      id,
    )) {
      const message = messageWithId(store, each);
      // The store may be a copy in another folder.
      const attachments = message.attachments?.map((file) => ({
        ...file,
        path: join(folder, "attachments", basename(file.path)),
      }));
      yield { type: "message", ...message, attachments };
    }
  }
  if (channel !== undefined) return;
  for (const id of idsOf(store, "SELECT id FROM tasks ORDER BY id")) yield { type: "task", ...taskWithId(store, id) };
  for (const note of noteRules.notes(store, {})) yield { type: "note", ...note };
  if (hasPrivate) for (const reminder of remindersOf(store, operatorId)) yield { type: "reminder", ...reminder };
  for (const turn of turns(store, Number.MAX_SAFE_INTEGER)) yield { type: "turn", ...turn };
  for (const { id, state } of store.all<{ id: number; state: string }>("SELECT id, state FROM runs ORDER BY id")) {
    const { setup, entries } = runRules.runNumbered(store, id);
    yield { type: "run", id, plan: setup.plan.name, task: setup.task, state, entries };
  }
}
