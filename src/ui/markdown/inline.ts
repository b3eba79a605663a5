// Emphasis, code and links within one line. Marks that are more likely a glob, a sum or a name stay as typed.
import { createRequire } from "node:module";
import type { MarkedToken, Token } from "marked";
import { markdownLineCharsMax } from "../../shared/limits.js";
import { colours, dim, plain, type Span, type Style } from "../spans.js";

/** Styles what is left once the marks are read, such as the mentions in it. */
export type Prose = (text: string) => Span[];

const marked = (): typeof import("marked") => createRequire(import.meta.url)("marked");
const mayHaveMarks = /[*_`]|\]\(|~~/;
/** What a mark must not touch from outside, as in `2*3*4`, `src/**` or `calls[0](x)`. */
const touchesBefore = /[\w/\\.*)\]]$/;
const touchesAfter = /^[\w/\\*]/;
const opensWords = /^[\p{L}\p{N}\p{Extended_Pictographic}`*_"'“([@#~$]/u;

const styled = (spans: readonly Span[], style: Style): Span[] => spans.map((span) => ({ ...span, ...style }));

/** Undefined for what is shown as typed. */
function marksRead(token: MarkedToken, prose: Prose): Span[] | undefined {
  switch (token.type) {
    case "strong":
    case "em":
      if (token.raw.startsWith("__") || !opensWords.test(token.text)) return undefined;
      return styled(spansOf(token.tokens, prose), token.type === "em" ? { isItalic: true } : { isBold: true });
    case "del":
      return token.raw.startsWith("~~") ? styled(prose(token.raw), { isDim: true }) : undefined;
    case "link":
      // The address is always in sight, so no link can pass for another.
      if (!token.raw.endsWith(`](${token.href})`) || !/[/.]/.test(token.href)) return undefined;
      return [...styled(spansOf(token.tokens, prose), { isUnderlined: true }), dim(` (${token.href})`)];
    default:
      return undefined;
  }
}

/** The backticks stay, dimmed: without colour nothing else shows where the code ends. */
function codeSpan(raw: string): Span[] {
  const ticks = /^`+/.exec(raw)![0];
  return [dim(ticks), plain(raw.slice(ticks.length, -ticks.length), colours.cyan), dim(ticks)];
}

function spansOf(tokens: readonly Token[], prose: Prose): Span[] {
  const spans: Span[] = [];
  let typed = "";
  for (const [index, token] of (tokens as MarkedToken[]).entries()) {
    const standsApart =
      !touchesBefore.test(tokens[index - 1]?.raw.slice(-1) ?? "") && !touchesAfter.test(tokens[index + 1]?.raw ?? "");
    const read = token.type === "codespan" ? codeSpan(token.raw) : standsApart && marksRead(token, prose);
    if (read) spans.push(...prose(typed), ...read);
    typed = read ? "" : typed + token.raw;
  }
  return [...spans, ...prose(typed)];
}

export function inlineSpans(line: string, prose: Prose): Span[] {
  if (line.length > markdownLineCharsMax || !mayHaveMarks.test(line)) return prose(line);
  return spansOf(marked().Lexer.lexInline(line), prose);
}
