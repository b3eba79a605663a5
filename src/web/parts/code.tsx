// Highlighted code. Prism only splits it into tokens, and never writes markup.
import type { ComponentChild } from "preact";
import Prism from "prismjs";
import "prismjs/components/prism-bash.js";
import "prismjs/components/prism-c.js";
import "prismjs/components/prism-cpp.js";
import "prismjs/components/prism-diff.js";
import "prismjs/components/prism-go.js";
import "prismjs/components/prism-java.js";
import "prismjs/components/prism-json.js";
import "prismjs/components/prism-python.js";
import "prismjs/components/prism-ruby.js";
import "prismjs/components/prism-rust.js";
import "prismjs/components/prism-sql.js";
import "prismjs/components/prism-toml.js";
import "prismjs/components/prism-typescript.js";
import "prismjs/components/prism-yaml.js";
import { highlightedCharsMax } from "../../shared/limits.js";

Prism.manual = true;

const aliases = new Map(
  Object.entries({ "c++": "cpp", h: "c", rs: "rust", zsh: "bash", patch: "diff", tsx: "ts", jsx: "js", mjs: "js" }),
);

function nodesOf(stream: Prism.TokenStream): ComponentChild {
  if (typeof stream === "string") return stream;
  if (Array.isArray(stream)) return stream.map(nodesOf);
  const kinds = [stream.type, stream.alias ?? []].flat().map((kind) => `code-${kind}`);
  return <span class={kinds.join(" ")}>{nodesOf(stream.content)}</span>;
}

/** `language` is its name, or a file's extension. */
export function highlighted(code: string, language: string): ComponentChild {
  const name = aliases.get(language.toLowerCase()) ?? language.toLowerCase();
  const grammar = Object.hasOwn(Prism.languages, name) && Prism.languages[name];
  return typeof grammar === "object" && code.length <= highlightedCharsMax
    ? nodesOf(Prism.tokenize(code, grammar))
    : code;
}
