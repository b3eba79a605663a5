import * as z from "zod";
import type { Note } from "../room/memory/notes.js";
import { inboxCharsMax, noteBytesMax, searchCharsMax } from "../shared/limits.js";
import { dayAndTime, oneLine, table } from "../shared/text.js";
import { noteTagged, recapText } from "../shared/texts/recap-text.js";
import { defineCommand, forAnyone } from "./command.js";
import { flag, longText, nothing } from "./fields.js";

const key = z.string().meta({ description: "One word, such as db-choice or auth/tokens.", value: "KEY" });
const byKey = { ...forAnyone, positional: "<key>", input: z.strictObject({ key }) };

function noteRows(notes: readonly Note[]): string {
  return table(notes.map(({ key, isPinned, from, text }) => [key, isPinned ? "pinned" : "", from, oneLine(text, 80)]));
}

const noted = ({ key, isPinned }: Note): string => `Noted ${key}${isPinned ? ", pinned" : ""}.`;

const set = defineCommand({
  ...forAnyone,
  name: "note set",
  summary: "Keep a finding or a decision under a key. It replaces what the key held, and wakes nobody.",
  positional: "<key> <text...>",
  isProse: true,
  input: z.strictObject({
    key,
    text: longText(noteBytesMax),
    pin: flag("Give it to each agent that joins or loses its context."),
  }),
  isRepeatable: true,
  run: ({ room, caller }, input) => room.setNote({ member: caller.member.id, ...input }),
  show: noted,
  tell: noted,
});

const show = defineCommand({
  ...byKey,
  name: "note show",
  summary: "Read a note.",
  run: ({ room }, { key }) => room.note(key),
  show: ({ key, from, at, isPinned, text }) =>
    `${key}${isPinned ? " (pinned)" : ""}, ${from} ${dayAndTime(at)}\n${text}`,
  tell: noteTagged,
});

const list = defineCommand({
  ...forAnyone,
  name: "notes",
  summary: "List the notes, the pinned ones first.",
  positional: "[query...]",
  isFreeText: true,
  input: z.strictObject({
    query: z.string().max(searchCharsMax).optional().meta({ description: "Only those with these words." }),
    pinned: flag("Only the pinned ones."),
  }),
  async run({ room, ui, isFromScreen }, { query, pinned }): Promise<{ notes?: readonly Note[] }> {
    const read = () => room.notes({ query, onlyPinned: pinned });
    const notes = await read();
    if (!isFromScreen || notes.length === 0) return { notes };
    ui.dialogs.notes(notes, read);
    return {};
  },
  show: ({ notes }) => (notes ? noteRows(notes) || "No notes. Write one with: note set KEY TEXT" : ""),
});

const pinning = (name: string, summary: string, isPinned: boolean) =>
  defineCommand({
    ...byKey,
    name,
    summary,
    run: ({ room, caller }, { key }) => room.pinNote({ member: caller.member.id, key, isPinned }),
    show: ({ key }) => `${isPinned ? "Pinned" : "Unpinned"} ${key}.`,
  });

const remove = defineCommand({
  ...byKey,
  name: "note delete",
  summary: "Delete a note.",
  isRepeatable: true,
  run: ({ room, caller }, { key }) => room.deleteNote({ member: caller.member.id, key }),
  show: ({ key }) => `Deleted ${key}.`,
});

const recap = defineCommand({
  ...forAnyone,
  name: "recap",
  summary: "Read the pinned notes, your open tasks and the last handoff, as an agent that joins gets them.",
  input: nothing,
  run: ({ room, caller }) => room.recap(caller.member.id),
  show: (recap) => recapText(recap, inboxCharsMax) || "There is no pinned note, open task or handoff.",
});

export const noteCommands = [
  list,
  set,
  show,
  pinning("note pin", "Give a note to each agent that joins or loses its context.", true),
  pinning("note unpin", "Keep a note, and no longer give it to agents.", false),
  remove,
  recap,
];
