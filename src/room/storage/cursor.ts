import { Refusal } from "../../shared/refusal.js";
import { quoted } from "../../shared/text.js";

export function cursorId(cursor: string): number {
  if (/^\d{1,15}$/.test(cursor)) return Number(cursor);
  throw new Refusal(`${quoted(cursor)} is no cursor. Pass the "next" of the page before.`, true);
}

export function idBefore(cursor: string | undefined): number {
  return cursor === undefined ? Number.MAX_SAFE_INTEGER : cursorId(cursor);
}
