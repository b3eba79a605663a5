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

const table = loadTable();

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
