// What someone typed, as the phrases that a message must hold. There is no syntax to get wrong.
import { folded, piecesOf, unfolding, wordLetter } from "./folding.js";

export interface Phrase {
  /** Folded. */
  readonly text: string;
  /** It may start, or end, in the middle of a word. */
  readonly isStartOpen: boolean;
  readonly isEndOpen: boolean;
  readonly pattern: RegExp;
}

/** A shorter word would be the start of too many others: "or" of "order". */
const prefixCharsMin = 4;
const startsInWord = new RegExp(`^${wordLetter}`, "u");
const endsInWord = new RegExp(`${wordLetter}$`, "u");

/** Drops the punctuation of a sentence. That of code, as in `c++`, `--force` and `run()`, is looked for. */
function withoutSentenceMarks(word: string): string {
  const opened = word.replace(/^["'`(*¿¡«「]+/u, "");
  const bare = opened.replace(opened.includes("(") ? /["'`*?!.,;:»」。、]+$/u : /["'`*?!.,;:»」。、)]+$/u, "");
  return /[\p{L}\p{N}]/u.test(bare) ? bare : word;
}

function phraseOf(text: string, isStartOpen: boolean, isEndOpen: boolean): Phrase {
  const literal = text.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&");
  const pattern = new RegExp(isStartOpen ? literal : literal.replace(/\s+/g, "\\s+"), "g");
  return { text, isStartOpen, isEndOpen, pattern };
}

function* matchesOf({ pattern, isStartOpen, isEndOpen }: Phrase, compared: string): Generator<RegExpExecArray> {
  const isInWord = (at: number): boolean =>
    endsInWord.test(compared.slice(Math.max(0, at - 2), at)) && startsInWord.test(compared.slice(at, at + 2));
  pattern.lastIndex = 0;
  for (let match = pattern.exec(compared); match; match = pattern.exec(compared)) {
    if ((isStartOpen || !isInWord(match.index)) && (isEndOpen || !isInWord(pattern.lastIndex))) yield match;
    else pattern.lastIndex = match.index + 1;
  }
}

/** The text just as it stands, anywhere. */
export function substring(text: string): Phrase[] {
  return text ? [phraseOf(folded(text) || text, true, true)] : [];
}

/** Each word, and each run of words in double quotes. */
export function phrasesOf(typed: string): Phrase[] {
  const phrases = [...folded(typed).matchAll(/"([^"]*[^"\s][^"]*)"(?!\S)|\S+/g)].map(([word, quoted]) => {
    if (quoted) return phraseOf(quoted.trim(), false, false);
    const text = withoutSentenceMarks(word);
    const lastWord = piecesOf(text).words.at(-1)?.word ?? "";
    const isLong = lastWord.length >= prefixCharsMin && !/\d$/.test(lastWord);
    return phraseOf(text, false, isLong || word.endsWith("*"));
  });
  return [...new Map(phrases.map((phrase) => [phrase.pattern.source, phrase])).values()];
}

export function holdsAll(text: string, phrases: readonly Phrase[]): boolean {
  const compared = folded(text);
  return phrases.every((phrase) =>
    phrase.isStartOpen && phrase.isEndOpen ? compared.includes(phrase.text) : !matchesOf(phrase, compared).next().done,
  );
}

export interface Excerpt {
  /** One line of the text, round the first match. */
  readonly excerpt: string;
  /** Where the matches start and end in it, in UTF-16 units. */
  readonly highlights: readonly (readonly [start: number, end: number])[];
}

const excerptChars = 160;
const leadChars = 24;

export function excerptOf(text: string, phrases: readonly Phrase[]): Excerpt {
  const line = text.replace(/\s+/g, " ").trim();
  const [compared, sourceOf] = [folded(line), unfolding(line)];
  const matches = phrases
    .flatMap((phrase) => [...matchesOf(phrase, compared)])
    .sort((a, b) => a.index - b.index)
    .filter(({ index }, _, all) => index < all[0]!.index + 2 * excerptChars)
    .map(({ 0: match, index }) => [sourceOf(index), sourceOf(index + match.length)] as const);
  const first = matches[0]?.[0] ?? 0;
  const wholeCharacter = (at: number): number => (/[\udc00-\udfff]/.test(line[at] ?? "") ? at - 1 : at);
  const space = line.indexOf(" ", first - leadChars);
  const start =
    first <= 2 * leadChars ? 0 : space >= 0 && space < first ? space + 1 : wholeCharacter(first - leadChars);
  const end = wholeCharacter(start + excerptChars);
  const lead = start > 0 ? "…" : "";
  const shift = lead.length - start;
  const highlights: [number, number][] = [];
  for (const [from, to] of matches.filter(([from]) => from < end)) {
    const [last, stop] = [highlights.at(-1), Math.min(to, end) + shift];
    if (last && from + shift <= last[1]) last[1] = Math.max(last[1], stop);
    else highlights.push([from + shift, stop]);
  }
  return { excerpt: lead + line.slice(start, end) + (end < line.length ? "…" : ""), highlights };
}
