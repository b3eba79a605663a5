// Kinds of value that several settings share.
import * as z from "zod";
import { parseKeyName } from "../../keymaps/key-names.js";
import { checkedName } from "../shared/names.js";
import { Refusal } from "../shared/refusal.js";
import { quoted } from "../shared/text.js";

const lowered = (value: unknown): unknown => (typeof value === "string" ? value.trim().toLowerCase() : value);
export const choice = <const Value extends string>(...values: Value[]) => z.preprocess(lowered, z.enum(values));

/** Text that `read` accepts, as it returns it. A refusal becomes the error at that key. */
export function textFor(read: (text: string) => string) {
  return z.string().transform((text, context) => {
    try {
      return read(text);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      context.addIssue(error.message);
      return z.NEVER;
    }
  });
}

export const name = textFor(checkedName);

export const keyName = textFor((spelling) => {
  const key = parseKeyName(spelling);
  if (!key) throw new Refusal(`${quoted(spelling)} is no key. Write it like Ctrl-b, Alt-Left or F5`);
  return key;
});

export const filled = z.string().regex(/\S/, "it is empty");
