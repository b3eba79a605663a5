// Whatever a member writes stays text. Its HTML is escaped, what marked makes is sanitised, and the CSP stands behind both.
import DOMPurify from "dompurify";
import { Copy } from "lucide-preact";
import { Marked } from "marked";
import { type ComponentChild, h } from "preact";
import { useMemo } from "preact/hooks";
import { markdownLineCharsMax } from "../../shared/limits.js";
import { mentionsIn } from "../../shared/mentions.js";
import { everyone, wholeChannel } from "../../shared/names.js";
import { mentionable } from "../state/room.js";
import { me } from "../state/session.js";
import { copy } from "../state/toasts.js";
import { highlighted } from "./code.js";
import { IconButton } from "./controls.js";

const marked = new Marked({
  breaks: true,
  // With no tag ever recognised, one is escaped like any other text.
  tokenizer: { html: () => undefined, tag: () => undefined },
  renderer: {
    // Loading a picture would tell its host that the message was read.
    image(token) {
      return this.link({ ...token, type: "link", tokens: [{ type: "text", raw: "", text: token.text || token.href }] });
    },
    checkbox: ({ checked }) => (checked ? "☑ " : "☐ "),
  },
});

const allowed = {
  ALLOWED_TAGS:
    "p br hr a em strong del code pre blockquote ul ol li h1 h2 h3 h4 h5 h6 table thead tbody tr th td".split(" "),
  ALLOWED_ATTR: ["href", "class", "start", "align"],
  ADD_URI_SAFE_ATTR: ["start", "align"],
  ALLOWED_URI_REGEXP: /^(https?:\/\/|mailto:)/i,
  RETURN_DOM_FRAGMENT: true as const,
};

function withMentions(text: string, names: readonly string[]): ComponentChild[] {
  let done = 0;
  const parts = mentionsIn(text, names).flatMap(({ name, start, end }) => {
    const before = text.slice(done, start);
    const isMine = [me.value.name, everyone, wholeChannel].includes(name);
    done = end;
    return [before, h("span", { class: isMine ? "mention mine" : "mention" }, text.slice(start, end))];
  });
  return [...parts, text.slice(done)];
}

function CodeBlock({ code, language }: { code: string; language: string }) {
  return (
    <div class="code-block">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: keys must be able to scroll it */}
      <pre tabIndex={0}>
        <code>{highlighted(code, language)}</code>
      </pre>
      <IconButton label="Copy the code" icon={Copy} onClick={() => copy(code)} />
    </div>
  );
}

function nodeOf(node: Node, names: readonly string[]): ComponentChild {
  const text = node.textContent ?? "";
  if (!(node instanceof Element)) return withMentions(text, names);
  const tag = node.localName;
  if (tag === "code") return <code>{text}</code>;
  if (tag === "pre") {
    const language = node.firstElementChild?.className.replace("language-", "") ?? "";
    return <CodeBlock code={text.replace(/\n$/, "")} language={language} />;
  }
  const children = [...node.childNodes].map((child) => nodeOf(child, names));
  const [href, start, align] = ["href", "start", "align"].map((name) => node.getAttribute(name) ?? undefined);
  // A message's headings are no part of the page's outline.
  if (/^h\d$/.test(tag)) return <p class={`heading ${tag}`}>{children}</p>;
  if (tag !== "a") return h(tag, { start, align, tabIndex: tag === "table" ? 0 : undefined }, children);
  return href ? h("a", { href, title: href, target: "_blank", rel: "noopener noreferrer" }, children) : children;
}

function rendered(text: string, names: readonly string[]): ComponentChild {
  const asTyped = <p class="as-typed">{text}</p>;
  if (text.split("\n").some((line) => line.length > markdownLineCharsMax)) return asTyped;
  try {
    const fragment = DOMPurify.sanitize(marked.parse(text, { async: false }), allowed)!;
    // Preact draws by recursion, and a text may nest without end.
    return fragment.querySelector("* ".repeat(24))
      ? asTyped
      : [...fragment.childNodes].map((child) => nodeOf(child, names));
  } catch {
    return asTyped;
  }
}

/** For an excerpt, which is too broken to render. */
export const withoutMarks = (text: string): string => text.replace(/`+|\*\*/g, "");

/** `names` are those that count as a mention in it. */
export function Markdown({ text, names = mentionable.value }: { text: string; names?: readonly string[] }) {
  return <div class="markdown">{useMemo(() => rendered(text, names), [text, names.join()])}</div>;
}
