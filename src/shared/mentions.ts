import { bareName, everyone } from "./names.js";
import { Refusal } from "./refusal.js";
import { oneLine, suggestion } from "./text.js";

export interface Mention {
  readonly name: string;
  /** `!@name`: reach the agent in the middle of its task. */
  readonly steers: boolean;
  readonly start: number;
  readonly end: number;
}

const code = /```[\s\S]*?(?:```|$)|``[^\n]*?``|`[^`\n]*`/g;
const mention = /(?<![A-Za-z0-9_@\\])(!?)@([\p{L}\p{N}](?:[\p{L}\p{N}_-]*[\p{L}\p{N}_])?)/gu;
const pathOrAddress = /\/|[\p{L}\p{N}]\.[\p{L}\p{N}]/u;

/** Every `@word` that has the form of a mention, whether or not anyone has that name. */
function candidatesIn(text: string): Mention[] {
  const prose = text.replace(code, (span) => "`".repeat(span.length));
  const words = [...prose.matchAll(/\S+/g)].filter(([word]) => word.includes("@") && !pathOrAddress.test(word));
  return words.flatMap((word) =>
    [...word[0].matchAll(mention)].map((match) => {
      const start = word.index + match.index;
      return { name: bareName(match[2]!), steers: match[1] === "!", start, end: start + match[0].length };
    }),
  );
}

export function mentionsIn(text: string, names: readonly string[]): Mention[] {
  return candidatesIn(text).filter(({ name }) => name === everyone || names.includes(name));
}

/** Those that come before any other word, whether or not anyone has the name. */
export function openingMentionsIn(text: string): Mention[] {
  const found = candidatesIn(text);
  const end = found.findIndex(({ start }, index) => !/^[\s,]*$/.test(text.slice(found[index - 1]?.end ?? 0, start)));
  return end < 0 ? found : found.slice(0, end);
}

/** As `mentionsIn`, but an unknown name among those that open the message is refused. Later on it is plain text. */
export function checkedMentionsIn(text: string, names: readonly string[]): Mention[] {
  for (const { name } of openingMentionsIn(text)) checkAddressee(name, names);
  return mentionsIn(text, names);
}

export function checkAddressee(name: string, names: readonly string[]): void {
  if (name === everyone || names.includes(name)) return;
  throw new Refusal(
    `Nobody here is called @${oneLine(name, 40)}. ${suggestion(name, [...new Set([...names, everyone])], "@")}`,
  );
}
