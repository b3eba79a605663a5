// Highlighted code, in the terminal's basic colours and in styles that show without any.
import { createRequire } from "node:module";
import type Prism from "prismjs";
import { highlightedCharsMax } from "../../shared/limits.js";
import { colours, plain, type Span, type Style } from "../spans.js";

const require = createRequire(import.meta.url);

/** No yellow, which a light background swallows. */
const kinds: readonly [kinds: RegExp, style: Style][] = [
  [/^(comment|prolog|doctype|shebang|coord)$/, { isDim: true, isItalic: true }],
  [/^(keyword|important|atrule|tag|selector)$/, { colour: colours.magenta, isBold: true }],
  [/^(string|char|regex|attr-value|inserted)$/, { colour: colours.green }],
  [/^(number|boolean|constant|symbol|variable|builtin|class-name)$/, { colour: colours.cyan }],
  [/^(function|property|attr-name|key)$/, { colour: colours.blue }],
  [/^deleted$/, { colour: colours.red }],
];

/** Names that people give a fence and Prism does not know. */
const aliases = new Map(
  Object.entries({ "c++": "cpp", "c#": "csharp", rs: "rust", golang: "go", zsh: "bash", jsonc: "json", patch: "diff" }),
);

/** Each grammar is read when a message first needs it. */
function grammarFor(language: string): Prism.Grammar | undefined {
  const { languages }: typeof Prism = require("prismjs");
  const load: ((name: string) => void) & { silent: boolean } = require("prismjs/components/index.js");
  const name = aliases.get(language) ?? language;
  load.silent = true;
  if (!(name in languages) && name !== "meta") load(name);
  const grammar = Object.hasOwn(languages, name) ? languages[name] : undefined;
  return typeof grammar === "object" ? grammar : undefined;
}

function spansOf(stream: Prism.TokenStream, style: Style): Span[] {
  if (typeof stream === "string") return [{ ...style, text: stream }];
  if (Array.isArray(stream)) return stream.flatMap((part) => spansOf(part, style));
  const names = [stream.type, stream.alias ?? []].flat();
  return spansOf(stream.content, kinds.find(([kind]) => names.some((name) => kind.test(name)))?.[1] ?? style);
}

export function codeSpans(code: string, language: string): Span[] {
  const grammar = language && code.length <= highlightedCharsMax && grammarFor(language.toLowerCase());
  if (!grammar) return [plain(code)];
  const { tokenize }: typeof Prism = require("prismjs");
  return spansOf(tokenize(code, grammar), {});
}
