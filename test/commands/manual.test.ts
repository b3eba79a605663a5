import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { marked } from "marked";
import { parse } from "smol-toml";
import { expect, test } from "vitest";
import { checkedInput, parseWords } from "../../src/commands/grammar.js";
import { commands } from "../../src/commands/table.js";
import { wordsOf } from "../../src/shared/command-line.js";
import { projectRoot } from "../support/world.js";

const manual = readdirSync(join(projectRoot, "docs")).filter((name) => name.endsWith(".md"));
const pages = ["README.md", ...manual.map((name) => `docs/${name}`)];

function tokensOf(page, wanted) {
  const found = [];
  marked.walkTokens(marked.lexer(readFileSync(join(projectRoot, page), "utf8")), (token) => {
    if (wanted.includes(token.type)) found.push(token);
  });
  return found;
}

const anchorOf = ({ text }) =>
  text
    .toLowerCase()
    .replace(/[^\w -]/g, "")
    .replaceAll(" ", "-");

function faultIn(line, isWhole) {
  try {
    const { command, input, wantsHelp } = parseWords(wordsOf(isWhole ? line : line.replace(/[[\]]/g, "")), commands);
    if (isWhole && !wantsHelp) checkedInput(command, input, true);
    return [];
  } catch ({ message }) {
    // Running text names a command without its arguments.
    return !isWhole && /missing required argument|argument missing|needs a second word/.test(message)
      ? []
      : [`${line}: ${message}`];
  }
}

test.each(pages)("%s shows only commands and flags that exist, valid TOML, and links that lead somewhere", (page) => {
  const code = tokensOf(page, ["code", "codespan"]);
  const faults = code
    .filter(({ type, lang }) => type === "codespan" || lang === "sh")
    .flatMap(({ type, text }) =>
      [...text.replaceAll("\\\n", "").matchAll(/^agentmux ([a-z].*?)(?: +[#>|&] .*| …)?$/gm)].flatMap(([, line]) =>
        faultIn(line, type === "code"),
      ),
    );
  // Running text and tables leave `agentmux` out.
  for (const { text } of code.filter(({ type }) => type === "codespan")) {
    const line = text.replace(/^\/| …$/g, "");
    if (commands.some(({ name }) => line.startsWith(`${name} `) && line.includes(" --")))
      faults.push(...faultIn(line, false));
  }
  for (const { text } of code.filter(({ lang }) => lang === "toml")) parse(text);
  for (const { href } of tokensOf(page, ["link", "image"]).filter(({ href }) => !/^https?:/.test(href))) {
    const [path, anchor] = href.split("#");
    const target = path ? join(dirname(page), path) : page;
    if (!existsSync(join(projectRoot, target))) faults.push(`${href}: no such file`);
    else if (anchor && !tokensOf(target, ["heading"]).map(anchorOf).includes(anchor))
      faults.push(`${href}: no such heading`);
  }
  expect(faults).toEqual([]);
});

test("the README leads to every page", () => {
  const linked = tokensOf("README.md", ["link"]).map(({ href }) => href);
  expect(pages.slice(1).filter((page) => !linked.includes(page))).toEqual([]);
});
