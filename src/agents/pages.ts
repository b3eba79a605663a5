// Most CLIs cut a long tool result short, and their only setting for it would change every other tool too.
// They get their mail in pages, and a message that fills more than one in parts.
import type { PageSize } from "../../providers/provider.js";
import { smallestInboxPage } from "../shared/limits.js";
import type { LetterPart } from "../shared/texts/envelope.js";

export function pagesOf(letters: readonly LetterPart[], size = smallestInboxPage): LetterPart[][] {
  const parts = letters.flatMap((letter) => {
    const texts = packed(piecesOf(letter.text), size, (piece) => piece).map((pieces) => pieces.join(""));
    if (texts.length === 1) return letter;
    return texts.map((text, index) => ({ ...letter, text, part: `${index + 1}/${texts.length}` }));
  });
  return packed(parts, size, ({ text }) => `${text}\n`);
}

/** Lines, with the long ones cut between characters. */
function piecesOf(text: string): string[] {
  return text.match(/[^\n]{1,1000}\n?|\n/gu) ?? [];
}

function packed<Item>(items: readonly Item[], size: PageSize, textOf: (item: Item) => string): Item[][] {
  const groups: Item[][] = [];
  let [bytes, lines] = [0, 0];
  for (const item of items) {
    const text = textOf(item);
    const [itemBytes, itemLines] = [Buffer.byteLength(text), text.split("\n").length - 1];
    if (groups.length === 0 || bytes + itemBytes > size.bytes || lines + itemLines > size.lines) {
      groups.push([]);
      [bytes, lines] = [0, 0];
    }
    groups.at(-1)!.push(item);
    bytes += itemBytes;
    lines += itemLines;
  }
  return groups;
}
