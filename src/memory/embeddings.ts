// The user's OpenAI-compatible endpoint for embeddings.
import * as z from "zod";
import type { Settings } from "../settings/schema.js";
import { embeddingSecondsMax, vectorLengthMax } from "../shared/limits.js";
import { Refusal } from "../shared/refusal.js";
import { oneLine } from "../shared/text.js";

export interface Embedder {
  readonly model: string;
  /** One vector for each text, in their order. */
  embed(texts: readonly string[]): Promise<number[][]>;
}

const answer = z.object({
  data: z.array(z.object({ index: z.int().optional(), embedding: z.array(z.number()).min(1).max(vectorLengthMax) })),
});

export function embedderFor(settings: Settings, signal: AbortSignal): Embedder {
  const { embeddings_url: base, embeddings_model: model, embeddings_key_variable: variable } = settings;
  if (!base || !model)
    throw new Refusal(
      "Search by meaning is off. Set embeddings_url and embeddings_model in config.toml, or give --vector.",
    );
  const key = variable && process.env[variable];
  if (variable && !key)
    throw new Refusal(`${variable} holds no key in the room's environment. Set it, and start the room again.`);
  const url = new URL(base);
  url.pathname = url.pathname.replace(/(\/embeddings)?\/*$/, "/embeddings");
  const failed = (cause: string): Refusal => {
    const told = oneLine(key ? cause.replaceAll(key, "…") : cause);
    return new Refusal(`The embeddings endpoint at ${url.host} ${told}. Check it and the embeddings settings.`);
  };
  const ask = async (input: readonly string[]): Promise<unknown> => {
    const response = await fetch(url, {
      method: "POST",
      headers: { "Content-Type": "application/json", ...(key && { Authorization: `Bearer ${key}` }) },
      body: JSON.stringify({ model, input }),
      // The messages go to the address that the user named, and to no other.
      redirect: "error",
      signal: AbortSignal.any([signal, AbortSignal.timeout(embeddingSecondsMax * 1000)]),
    });
    if (!response.ok) throw failed(`answered ${response.status}: ${await response.text()}`);
    return response.json();
  };
  return {
    model,
    async embed(texts) {
      const body = await ask(texts).catch((error: Error & { cause?: Error }) => {
        throw error instanceof Refusal ? error : failed(`failed: ${error.cause?.message || error.message}`);
      });
      const data = answer.safeParse(body).data?.data;
      if (data?.length !== texts.length) throw failed("did not answer with one vector for each text");
      return data.toSorted((a, b) => (a.index ?? 0) - (b.index ?? 0)).map(({ embedding }) => embedding);
    },
  };
}
