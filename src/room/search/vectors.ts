// Search by meaning: one vector a message and model, compared one by one in slices.
import { embeddedCharsMax } from "../../shared/limits.js";
import { Refusal } from "../../shared/refusal.js";
import { messageFor } from "../conversation/messages.js";
import type { Store } from "../storage/store.js";
import { type Filters, scopeOf } from "./filters.js";
import { type Hit, hitOf } from "./search.js";

export interface Vector {
  /** Vectors of different models cannot be compared. Empty for those that callers supply. */
  readonly model: string;
  readonly vector: readonly number[];
}

/** One call goes through no more rows than this, so that other calls get their turn. */
const sliceRows = 1000;

function unitVector(store: Store, { model, vector }: Vector): Float32Array {
  const storedLength = store.value<number>("SELECT length(vector) / 4 FROM vectors WHERE model = ? LIMIT 1", model);
  if (storedLength && storedLength !== vector.length) {
    const wayOut = "Use the same model for all, or start again with: embed --clear";
    throw new Refusal(`The vector has ${vector.length} numbers, and those stored have ${storedLength}. ${wayOut}`);
  }
  const length = Math.hypot(...vector);
  if (!(length > 0 && Number.isFinite(length)))
    throw new Refusal("The vector has no direction. Give finite numbers, not all 0.");
  return Float32Array.from(vector, (value) => value / length);
}

function keep(store: Store, id: number, vector: Vector): void {
  const bytes = Buffer.from(unitVector(store, vector).buffer);
  store.run("INSERT OR REPLACE INTO vectors (model, message, vector) VALUES (?, ?, ?)", vector.model, id, bytes);
}

function setVector(
  store: Store,
  { reader, id, vector }: { reader: number; id: number; vector: readonly number[] },
): void {
  messageFor(store, reader, id);
  keep(store, id, { model: "", vector });
}

const embeddedText = `substr(m.text, 1, ${embeddedCharsMax})`;

/** A message that was edited since its text was read is passed over. */
function setEmbeddings(store: Store, embeddings: readonly (Vector & { id: number; text: string })[]): void {
  for (const { id, text, ...vector } of embeddings)
    if (store.get(`SELECT 1 FROM messages m WHERE id = ? AND ${embeddedText} = ?`, id, text)) keep(store, id, vector);
}

/** The newest messages in scope that have no vector of a model yet. */
function unembedded(
  store: Store,
  { model, limit, ...filters }: Filters & { model: string; limit: number },
): { messages: { id: number; text: string }[]; next: string | null } {
  const { condition, values, after, before } = scopeOf(store, filters);
  const rows = store.all<{ id: number; text: string | null }>(
    `SELECT id, iif(${condition} AND NOT EXISTS (SELECT 1 FROM vectors WHERE model = ? AND message = m.id), ${embeddedText}, NULL) AS text
     FROM messages m WHERE id > ? AND id < ? ORDER BY id DESC LIMIT ${sliceRows}`,
    ...[...values, model, after, before],
  );
  const messages = rows.flatMap(({ id, text }) => (text?.trim() ? [{ id, text }] : [])).slice(0, limit);
  const last = messages.length === limit ? messages.at(-1) : rows[sliceRows - 1];
  return { messages, next: last ? String(last.id) : null };
}

/** The best of one slice that beat `scoreAbove`. */
function nearest(
  store: Store,
  { model, vector, limit, scoreAbove, ...filters }: Filters & Vector & { limit: number; scoreAbove: number },
): { messages: (Hit & { score: number })[]; next: string | null } {
  const wanted = unitVector(store, { model, vector });
  const { condition, values, after, before } = scopeOf(store, filters);
  const rows = store.all<{ id: number; bytes: Buffer | null }>(
    `SELECT m.id, iif(${condition}, vector, NULL) AS bytes FROM vectors JOIN messages m ON m.id = message
     WHERE model = ? AND message > ? AND message < ? ORDER BY message DESC LIMIT ${sliceRows}`,
    ...[...values, model, after, before],
  );
  const scored = rows.flatMap(({ id, bytes }) => {
    if (!bytes) return [];
    const stored = new DataView(bytes.buffer, bytes.byteOffset);
    let score = 0;
    for (let at = 0; at < wanted.length; at++) score += wanted[at]! * stored.getFloat32(4 * at, true);
    return score > scoreAbove ? [{ id, score }] : [];
  });
  const best = scored.sort((a, b) => b.score - a.score).slice(0, limit);
  const messages = best.map(({ id, score }) => ({ ...hitOf(store, id, []), score }));
  return { messages, next: rows.length === sliceRows ? String(rows.at(-1)!.id) : null };
}

/** Deletes one slice. Returns whether there may be more. */
function clearVectors(store: Store): boolean {
  const sql = `DELETE FROM vectors WHERE rowid IN (SELECT rowid FROM vectors LIMIT ${sliceRows}) RETURNING 1`;
  return store.all(sql).length === sliceRows;
}

export const vectorRules = { setVector, setEmbeddings, unembedded, nearest, clearVectors };
