// Search by meaning, as a series of short calls to the room.
import type { Room } from "../room/rules.js";
import type { Filters } from "../room/search/filters.js";
import type { Hit } from "../room/search/search.js";
import type { Vector } from "../room/search/vectors.js";
import type { Embedder } from "./embeddings.js";

export { embedderFor } from "./embeddings.js";

const textsPerRequest = 32;

/** Gives a vector to the messages in scope that lack one, newest first. What is done stays done if a request fails. */
export async function embedMissing(
  room: Room,
  { model, embed }: Embedder,
  filters: Filters,
  countMax: number,
): Promise<{ embedded: number; isComplete: boolean }> {
  let embedded = 0;
  for (let cursor: string | null | undefined; cursor !== null; ) {
    const { messages, next } = await room.unembedded({ ...filters, model, cursor, limit: textsPerRequest });
    if (messages.length > 0) {
      if (embedded >= countMax) return { embedded, isComplete: false };
      const vectors = await embed(messages.map(({ text }) => text));
      await room.setEmbeddings(messages.map((message, at) => ({ ...message, model, vector: vectors[at]! })));
      embedded += messages.length;
    }
    cursor = next;
  }
  return { embedded, isComplete: true };
}

export async function nearest(
  room: Room,
  query: Filters & Vector & { limit: number },
  signal: AbortSignal,
): Promise<Hit[]> {
  let best: (Hit & { score: number })[] = [];
  for (let cursor: string | null | undefined; cursor !== null && !signal.aborted; ) {
    const { messages, next } = await room.nearest({ ...query, cursor, scoreAbove: best[query.limit - 1]?.score ?? -2 });
    best = [...best, ...messages].sort((a, b) => b.score - a.score).slice(0, query.limit);
    cursor = next;
  }
  return best;
}
