import { Refusal } from "../shared/refusal.js";
import { quoted } from "../shared/text.js";

export function idBefore(cursor: string | undefined): number {
  if (cursor === undefined) return Number.MAX_SAFE_INTEGER;
  if (/^\d{1,15}$/.test(cursor)) return Number(cursor);
  throw new Refusal(`${quoted(cursor)} is no cursor. Pass the "next" of the page before.`, true);
}
