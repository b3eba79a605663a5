// The full-text index. It trails the messages by a few, so that sending one never waits for it.
import type { Store } from "../storage/store.js";
import { folded, piecesOf } from "./folding.js";
import type { Phrase } from "./query.js";

/** A batch holds up the room's other calls for a few milliseconds. */
const batchMessages = 200;
const batchChars = 100_000;
/** A piece of a word that has more completions than this is left to FTS5's prefix search, or to reading. */
const completionsMax = 200;

/** A few terms of a long phrase narrow it down enough. */
const lookedUpTermsMax = 40;
const lookedUpCharsMax = 200;

/** A term for what a message is, so that a filter narrows a search inside the index. No text yields one. */
export function facet(
  name: "author" | "channel" | "thread" | "kind" | "attachment",
  value: string | number = "",
): string {
  return `\ue000${name}\ue000${String(value).replace(/[^a-z0-9]/g, "")}`;
}

interface IndexedRow {
  readonly id: number;
  readonly text: string | null;
  readonly author: number;
  readonly channel: number;
  readonly thread: number;
  readonly kind: string;
  readonly hasAttachment: number;
}

/** What is searched of a message `m`: its text, and the names of its files. */
export const searchedText = `m.text || coalesce(char(10) || (SELECT group_concat(name, char(10)) FROM attachments WHERE message = m.id), '')`;
export const hasAttachment = "EXISTS (SELECT 1 FROM attachments WHERE message = m.id)";

/** Brings one batch into the index. Returns whether there may be more. */
export function indexMessages(store: Store): boolean {
  const rows = store.all<IndexedRow>(
    `SELECT u.message AS id, ${searchedText} AS text, author, channel, coalesce(thread, m.id) AS thread, kind, ${hasAttachment} AS hasAttachment
     FROM unindexed u LEFT JOIN messages m ON m.id = u.message ORDER BY u.message LIMIT ${batchMessages}`,
  );
  const seen = new Set<string>();
  let [chars, last] = [0, 0];
  for (const { id, text, author, channel, thread, kind, hasAttachment } of rows) {
    if (chars > batchChars) break;
    [chars, last] = [chars + (text?.length ?? 0), id];
    if (!text) {
      store.run("DELETE FROM message_terms WHERE rowid = CAST(? AS INTEGER)", id);
      continue;
    }
    const pieces = piecesOf(folded(text));
    const words = pieces.words.map(({ word }) => word);
    for (const word of words) seen.add(word);
    const facets = [facet("author", author), facet("channel", channel), facet("thread", thread), facet("kind", kind)];
    const terms = [...words, ...pieces.signs, ...facets, hasAttachment ? facet("attachment") : ""].join(" ");
    store.run("INSERT OR REPLACE INTO message_terms (rowid, terms) VALUES (CAST(? AS INTEGER), ?)", id, terms);
  }
  const known = store.value<number>("SELECT max(id) FROM words") ?? 0;
  store.run("INSERT OR IGNORE INTO words (word) SELECT value FROM json_each(?)", JSON.stringify([...seen]));
  store.run("INSERT INTO word_parts (rowid, word) SELECT id, word FROM words WHERE id > ?", known);
  store.run("DELETE FROM unindexed WHERE message <= ?", last);
  return rows.length === batchMessages || last !== (rows.at(-1)?.id ?? 0);
}

/** No term holds a quote: ASCII's punctuation is respelled. */
const exactly = (term: string): string => `"${term}"`;

/** Undefined where the index cannot narrow it down. */
function wordCondition(store: Store, word: string, isStartOpen: boolean, isEndOpen: boolean): string | undefined {
  if (!isStartOpen && !isEndOpen) return exactly(word);
  const limit = `LIMIT ${completionsMax + 1}`;
  // Trigrams cannot find less than three letters.
  const vocabulary = [...word].length < 3 ? "words" : "word_parts";
  const found = isStartOpen
    ? store.column<string>(
        `SELECT word FROM ${vocabulary} WHERE word GLOB ? ${limit}`,
        `*${word}${isEndOpen ? "*" : ""}`,
      )
    : store.column<string>(`SELECT word FROM words WHERE word >= ? AND word < ? ${limit}`, word, `${word}\u{10ffff}`);
  if (found.length > completionsMax) return isStartOpen ? undefined : `${exactly(word)}*`;
  // FTS5's own prefix search reads every message of every completion. This way it stops when the page is full.
  return `(${[word, ...found].map(exactly).join(" OR ")})`;
}

/** An FTS5 query that every message with these phrases and facets meets. Some others do too. Empty for any message. */
export function indexQuery(store: Store, phrases: readonly Phrase[], facets: readonly string[]): string {
  const conditions = phrases.flatMap(({ text, isStartOpen, isEndOpen }) => {
    const { words, signs } = piecesOf(text);
    const usable = words.filter(({ word }) => word.length <= lookedUpCharsMax).slice(0, lookedUpTermsMax);
    const ofWords = usable.flatMap(
      ({ word, index }) =>
        wordCondition(store, word, isStartOpen && index === 0, isEndOpen && index + word.length === text.length) ?? [],
    );
    return [...ofWords, ...signs.slice(0, lookedUpTermsMax).map(exactly)];
  });
  return [...new Set([...conditions, ...facets.map(exactly)])].join(" AND ");
}
