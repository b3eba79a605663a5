// One width table for programs' output and for our own text, so that both line up.
import { createRequire } from "node:module";
import type { IUnicodeVersionProvider, Terminal } from "@xterm/headless";

function loadTable(): IUnicodeVersionProvider {
  // The addon ignores the offset of a pooled Buffer and then misreads its own data.
  const poolSize = Buffer.poolSize;
  Buffer.poolSize = 0;
  const addon = createRequire(import.meta.url)("@xterm/addon-unicode-graphemes") as {
    UnicodeGraphemesAddon: new () => { activate(terminal: unknown): void };
  };
  Buffer.poolSize = poolSize;
  const tables: IUnicodeVersionProvider[] = [];
  new addon.UnicodeGraphemesAddon().activate({
    unicode: { register: (table: IUnicodeVersionProvider) => tables.push(table) },
  });
  return tables.find((table) => table.version.endsWith("graphemes"))!;
}

const addonTable = loadTable();
const anyWideEmoji = 0x1f600;
const anyCombiningMark = 0x34f;
/** Zero-width space, direction marks, word joiner and byte order mark. */
const invisibles = /[\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]/;

/** The addon gives invisible characters a cell, and takes newer emoji for narrow. Each is looked up as one of its kind. */
function standIn(code: number): number {
  if (code < 0x200b) return code;
  if (code <= 0x2069 || code === 0xfeff) return invisibles.test(String.fromCharCode(code)) ? anyCombiningMark : code;
  const mayBeNewEmoji = code >= 0x1f600 && code <= 0x1faff;
  return mayBeNewEmoji && /\p{Emoji_Presentation}/u.test(String.fromCodePoint(code)) ? anyWideEmoji : code;
}

const table: IUnicodeVersionProvider = {
  version: addonTable.version,
  wcwidth: (code) => addonTable.wcwidth(standIn(code)),
  charProperties: (code, preceding) => addonTable.charProperties(standIn(code), preceding),
};

/**
 * Latin, Greek, Cyrillic, dashes, quotes and dots, box drawing and braille: one cell in every terminal, and never part
 * of a longer grapheme.
 */
export function isPlainBeyondAscii(code: number): boolean {
  if (code < 0x483) return code >= 0xaf && (code < 0x300 || code >= 0x370);
  if (code < 0x2500) return code >= 0x2010 && code <= 0x2027;
  return code < 0x25a0 || (code >= 0x2800 && code < 0x2900);
}

/** A mark or a joiner, which has no cell of its own. A skin tone alone is drawn as a swatch. */
export function isZeroWidth(code: number): boolean {
  return code >= 0x300 && table.wcwidth(code) === 0 && /[\p{Mn}\p{Me}\p{DI}]/u.test(String.fromCodePoint(code));
}

/** What xterm remembers of the text so far, to tell whether the next character joins it. */
export function joinStateAfter(text: string): number {
  let state = 0;
  for (const character of text) state = table.charProperties(character.codePointAt(0)!, state);
  return state;
}

export function useGraphemeWidths(terminal: Terminal): void {
  terminal.unicode.register(table);
  terminal.unicode.activeVersion = table.version;
}

export interface Grapheme {
  text: string;
  width: number;
}

export function graphemesOf(text: string): Grapheme[] {
  const graphemes: Grapheme[] = [];
  let properties = 0;
  for (const character of text) {
    if (properties === 0 && isZeroWidth(character.codePointAt(0)!)) continue;
    properties = table.charProperties(character.codePointAt(0)!, properties);
    const width = (properties >> 1) & 3;
    const joined = properties & 1 ? graphemes.at(-1) : undefined;
    if (joined) {
      joined.text += character;
      joined.width = width;
    } else graphemes.push({ text: character, width });
  }
  return graphemes;
}

export function widthOf(text: string): number {
  if (/^[ -~]*$/.test(text)) return text.length;
  return graphemesOf(text).reduce((sum, grapheme) => sum + grapheme.width, 0);
}
