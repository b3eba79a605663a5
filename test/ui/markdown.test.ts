import fc from "fast-check";
import { expect, test } from "vitest";
import { markdown } from "../../src/ui/markdown/markdown.js";
import { colours, flowOf, lineWidth, plain } from "../../src/ui/spans.js";
import { World } from "../support/world.js";
import { cellAt, placeOf } from "./stage.js";

const rows = (text, width = 60) => markdown(text, (words) => [plain(words)])(width);
const shown = (text, width) =>
  rows(text, width).map((line) =>
    line
      .map((span) => span.text)
      .join("")
      .trimEnd(),
  );
const styleOf = (text, word) =>
  rows(text)
    .flat()
    .find((span) => span.text.trim() === word);

test.each([
  "see __init__.py and my_long_name_here",
  "2*3*4 = 24, a * b * c, 2**3**4",
  "rm *.ts *.js src/**/*.ts **/dist/**",
  "def f(*args, **kwargs): int *p, *q",
  "C:\\Users\\_me\\*.txt and \\d+\\.\\d+",
  "<div>a &amp; b</div> <!-- c --> Vec<T>",
  "handlers[0](a.b) and [x](y) ![alt](a.png)",
  "[1]: https://example.com/a_b_c",
  "#12 is open\n# of tests: 3",
  "title\n---\n\n\n    indented\n7. seven\n3. three\n- old\n+ new",
  "cd ~/a ~/b\n~~~~~~~\nx | y\n```",
])("plain text looks as typed: %j", (text) => {
  expect(shown(text)).toEqual(text.split("\n"));
});

test("emphasis, headings, links and code show by their style, and a link shows its address", () => {
  const text = "## Plan\n**Bold**, *slanted*, `a*b*c` and [docs](https://example.com/x)";
  expect(shown(text)).toEqual(["Plan", "Bold, slanted, `a*b*c` and docs (https://example.com/x)"]);
  expect(styleOf(text, "Plan")).toMatchObject({ isBold: true, isUnderlined: true });
  expect(styleOf(text, "Bold").isBold).toBe(true);
  expect(styleOf(text, "slanted").isItalic).toBe(true);
  expect(styleOf(text, "a*b*c").colour).toBe(colours.cyan);
  expect(shown("これは**重要**です")).toEqual(["これは重要です"]);
});

test("an item wraps under its own text", () => {
  expect(shown("1. one two three four five\n> a b c d e f g h i j", 16)).toEqual([
    ...["1. one two", "   three four", "   five"],
    ...["> a b c d e f g", "  h i j"],
  ]);
});

test("fenced code is highlighted, keeps its marks, and is copied without its gutter", () => {
  const text = '@ada ```TS\nconst a = "**b**"; // why\n\n  return 1\n```\nafter';
  expect(shown(text)).toEqual(["@ada", '▏ const a = "**b**"; // why', "▏", "▏   return 1", "after"]);
  expect(styleOf(text, "const")).toMatchObject({ colour: colours.magenta, isBold: true });
  expect(styleOf(text, "why").isDim).toBe(true);
  expect(flowOf(rows(text)[1]).from).toBe(2);
  expect(styleOf("```diff\n-old\n+new", "old").colour).toBe(colours.red);
  expect(shown("````md\n```\n````")).toEqual(["▏ ```"]);
});

test.each(["nonesuch", "constructor", "__proto__", "extend", "meta", ".."])("the language %s is plain code", (name) => {
  expect(shown(`\`\`\`${name}\nif x\n\`\`\``)).toEqual(["▏ if x"]);
});

test("a table lines up, wraps its wide column, and stays as typed where it cannot fit", () => {
  const text = "| File | Lines |\n|---|--:|\n| the first file of all | 7 |\n| b\\|c | 120 |";
  expect(shown(text, 20)).toEqual([
    ...["File           Lines", "─────────────  ─────"],
    ...["the first          7", "file of all", "b|c              120"],
  ]);
  expect(shown(text, 12).join("")).toContain("|---|--:|");
});

test("no text loses a word or overflows its width", () => {
  const marks = [
    "*",
    "**",
    "_",
    "`",
    "```\n",
    "\n",
    " ",
    "|",
    "|-|\n",
    "> ",
    "- ",
    "## ",
    "[",
    "](a/b)",
    "\\",
    "<",
    "~~",
  ];
  const texts = fc.array(fc.constantFrom(...marks, "語", "é"), { maxLength: 40 }).map((parts) => parts.join(""));
  const letters = (text) => [...text.replace(/[^語é]/g, "")].sort().join("");
  fc.assert(
    fc.property(texts, fc.integer({ min: 8, max: 40 }), (text, width) => {
      expect(letters(shown(text, width).join(""))).toBe(letters(text));
      for (const line of rows(text, width)) expect(lineWidth(line)).toBeLessThanOrEqual(width);
    }),
    { seed: 1, numRuns: 1000 },
  );
  for (const unit of ["> ", "- ", "*a ", "[", "**_", "a|b\n-|-\n", "```js\n"])
    expect(rows(unit.repeat(64_000 / unit.length)).length).toBeGreaterThan(0);
});

test("the console shows Markdown, and with NO_COLOR keeps its styles", async () => {
  const world = new World();
  const terminal = await world.open(["up", "--cmd", "cat"], { env: { NO_COLOR: "1" } });
  await world.run("say", "**Done** and *checked*\n```python\nimport os\n```");
  await terminal.shows("Done and checked", "▏ import os");
  const cell = async (text) => cellAt(terminal, await placeOf(terminal, text));
  expect((await cell("Done")).isBold()).toBeTruthy();
  expect((await cell("checked")).isItalic()).toBeTruthy();
  expect((await cell("import")).isBold()).toBeTruthy();
  expect((await cell("import")).isFgDefault()).toBe(true);
});
