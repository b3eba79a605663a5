// Text as search compares it: without case or accents, and cut into the terms that the index holds.

/** Accents, Hebrew and Arabic vowel points, and what only changes a look. Thai's and Hindi's marks are letters. */
const ignored = /[\u0300-\u036f]|[\u0591-\u05bd]|[\u064b-\u065f]|[\ufe00-\ufe0f]|\u00ad|\u200b/g;
const respelled: Readonly<Record<string, string>> = {
  ...{ ß: "ss", ς: "σ", ø: "o", ł: "l", đ: "d", ı: "i", æ: "ae", œ: "oe" },
  ...{ "‘": "'", "’": "'", "“": '"', "”": '"' },
};
const respellable = new RegExp(`[${Object.keys(respelled).join("")}]`, "g");

export function folded(text: string): string {
  if (/^\p{ASCII}*$/u.test(text)) return text.toLowerCase();
  const bare = text.normalize("NFKD").toLowerCase().replace(ignored, "");
  return bare.replace(respellable, (letter) => respelled[letter]!).normalize();
}

/** Where in a text the character at an offset of its folded form came from. */
export function unfolding(text: string): (offset: number) => number {
  if (/^\p{ASCII}*$/u.test(text)) return (offset) => offset;
  const sources: number[] = [];
  // A letter with all that may combine with it: marks, Hangul's jamo, and half-width kana's voicing.
  const clusters = text.matchAll(/.(?:\p{M}|[\u1160-\u11ff\uff9e\uff9f])*/gsu);
  return (offset) => {
    while (sources.length <= offset) {
      const cluster = clusters.next().value;
      if (!cluster) return text.length;
      sources.push(...Array<number>(folded(cluster[0]).length).fill(cluster.index));
    }
    return sources[offset]!;
  };
}

/** Scripts that put no spaces between words, and Korean, whose words take endings. */
const unspaced = `[${["Han", "Hira", "Kana", "Hang", "Thai", "Laoo", "Khmr", "Mymr", "Tibt"].map((script) => `\\p{sc=${script}}`).join("")}ー]`;
export const wordLetter = `(?:[a-z0-9]|(?!${unspaced})(?!\\p{ASCII})[\\p{L}\\p{N}\\p{M}])`;
const piece = new RegExp(`(${wordLetter}+)|[^\\s]+?`, "gu");

interface Pieces {
  /** With where each starts. */
  readonly words: { readonly word: string; readonly index: number }[];
  /** Terms for all else, punctuation included: each character, and each pair of neighbours. */
  readonly signs: string[];
}

/** FTS5's tokenizer keeps every character above ASCII, and would drop ASCII's punctuation. */
const kept = (character: string): string =>
  character < "\x80" ? String.fromCharCode(0xe000 + character.charCodeAt(0)) : character;

export function piecesOf(foldedText: string): Pieces {
  const pieces: Pieces = { words: [], signs: [] };
  let last = { sign: "", end: -1 };
  for (const { 0: text, 1: word, index } of foldedText.matchAll(piece)) {
    if (word) pieces.words.push({ word, index });
    else {
      const sign = kept(text);
      pieces.signs.push(sign);
      if (last.end === index) pieces.signs.push(last.sign + sign);
      last = { sign, end: index + text.length };
    }
  }
  return pieces;
}
