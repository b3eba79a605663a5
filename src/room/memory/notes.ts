// Findings and decisions that outlast a conversation, each under a key.
import { noteBytesMax, noteKeyMax, notesMax } from "../../shared/limits.js";
import { Refusal } from "../../shared/refusal.js";
import { plainText, quoted, suggestion } from "../../shared/text.js";
import { roleOf } from "../guests/guests.js";
import { operatorId } from "../members/members.js";
import { holdsAll, phrasesOf } from "../search/query.js";
import { isoTime, type Store } from "../storage/store.js";

export interface Note {
  readonly key: string;
  readonly text: string;
  /** Who wrote this text. */
  readonly from: string;
  readonly at: string;
  readonly isPinned: boolean;
}

export type NoteEvent = {
  readonly type: "note-set" | "note-pinned" | "note-unpinned" | "note-deleted";
  readonly key: string;
};

interface NoteRow extends Omit<Note, "at" | "isPinned"> {
  readonly at: number;
  readonly isPinned: number;
  readonly author: number;
}

interface NoteChange {
  readonly member: number;
  readonly key: string;
}

const selectNotes = `SELECT key, text, name AS "from", n.at, n.is_pinned AS isPinned, author
  FROM notes n JOIN members ON members.id = author`;

const keyOf = (spelling: string): string => spelling.trim().normalize().toLowerCase();

function noteOf({ author: _, ...row }: NoteRow): Note {
  return { ...row, at: isoTime(row.at), isPinned: row.isPinned === 1 };
}

function rowWithKey(store: Store, spelling: string): NoteRow {
  const row = store.get<NoteRow>(`${selectNotes} WHERE key = ?`, keyOf(spelling));
  if (row) return row;
  const keys = store.column<string>("SELECT key FROM notes ORDER BY key");
  throw new Refusal(`There is no note ${quoted(spelling)}. ${suggestion(spelling, keys)}`);
}

/** Agents take the operator's notes as orders, so no member may replace or withdraw one. */
function checkMayChange({ author, key }: Pick<NoteRow, "author" | "key">, member: number): void {
  if (author !== operatorId || member === operatorId) return;
  throw new Refusal(`The operator wrote the note ${quoted(key)}, and only they may change it. Use another key.`);
}

/** The pinned ones first, and of those the operator's; then the latest. */
function notes(store: Store, { query = "", onlyPinned = false }: { query?: string; onlyPinned?: boolean }): Note[] {
  const phrases = phrasesOf(query);
  const order = `n.is_pinned DESC, n.is_pinned AND author = ${operatorId} DESC, n.at DESC, key`;
  return store
    .all<NoteRow>(`${selectNotes} WHERE n.is_pinned >= ? ORDER BY ${order}`, Number(onlyPinned))
    .filter(({ key, text }) => holdsAll(`${key}\n${text}`, phrases))
    .map(noteOf);
}

function note(store: Store, key: string): Note {
  return noteOf(rowWithKey(store, key));
}

/** A note that is written again stays pinned. */
function setNote(store: Store, { member, pin, ...given }: NoteChange & { text: string; pin?: boolean }): Note {
  const [key, text, bytes] = [keyOf(given.key), plainText(given.text).trim(), Buffer.byteLength(given.text)];
  if (!/^[\p{L}\p{N}][\p{L}\p{N}\p{M}_./:-]*$/u.test(key) || key.length > noteKeyMax) {
    const rule = `Use one word of up to ${noteKeyMax} letters, digits and _ . / : -`;
    throw new Refusal(`${quoted(given.key)} is no key for a note. ${rule}`, true);
  }
  if (bytes > noteBytesMax)
    throw new Refusal(
      `The note has ${bytes} bytes and the limit is ${noteBytesMax}. Put it in a file and note the path.`,
    );
  if (!text) throw new Refusal("The note is empty. Give it some text, or use note delete.", true);
  const former = store.get<NoteRow>(`${selectNotes} WHERE key = ?`, key);
  if (former?.isPinned && roleOf(store, member) === "member")
    throw new Refusal(`The note ${quoted(key)} is pinned, so changing it needs the role admin. Use another key.`);
  if (former) checkMayChange(former, member);
  else if (store.value<number>("SELECT count(*) FROM notes")! >= notesMax)
    throw new Refusal(`The room has ${notesMax} notes, which is the limit. Remove some with note delete.`);
  const sql = "INSERT OR REPLACE INTO notes (key, text, author, at, is_pinned) VALUES (?, ?, ?, ?, ?)";
  store.run(sql, key, text, member, store.now, former?.isPinned ?? 0);
  store.append({ type: "note-set", key }, member);
  return pin ? pinNote(store, { member, key, isPinned: true }) : note(store, key);
}

function pinNote(store: Store, { member, key, isPinned }: NoteChange & { isPinned: boolean }): Note {
  const row = rowWithKey(store, key);
  if (row.isPinned === Number(isPinned)) return noteOf(row);
  checkMayChange(row, member);
  store.run("UPDATE notes SET is_pinned = ? WHERE key = ?", Number(isPinned), row.key);
  store.append({ type: isPinned ? "note-pinned" : "note-unpinned", key: row.key }, member);
  return note(store, key);
}

function deleteNote(store: Store, { member, key }: NoteChange): Note {
  const row = rowWithKey(store, key);
  checkMayChange(row, member);
  store.run("DELETE FROM notes WHERE key = ?", row.key);
  store.append({ type: "note-deleted", key: row.key }, member);
  return noteOf(row);
}

export const noteRules = { notes, note, setNote, pinNote, deleteNote };
