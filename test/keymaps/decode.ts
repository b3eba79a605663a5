import { InputDecoder } from "../../keymaps/decoder.js";

/** A decoder and all that it has emitted. */
export function listening(escapeMs?: number) {
  const inputs = [];
  const decoder = new InputDecoder((batch) => {
    for (const input of batch) inputs.push(input);
  }, escapeMs);
  const feed = (bytes) => decoder.feed(Buffer.from(bytes));
  return { decoder, inputs, feed, names: () => inputs.map((input) => input.name ?? input.type) };
}
