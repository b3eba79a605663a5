import { expect, test } from "vitest";
import { DiffPage } from "../../src/ui/diff/diff-page.js";
import { withFileList } from "../../src/ui/diff/file-list.js";
import { lineWidth } from "../../src/ui/spans.js";
import { prefix } from "../support/outer-terminal.js";
import { Project } from "../worktrees/project.js";
import { cellAt, placeOf } from "./stage.js";

const numbers = (changed = {}) => Array.from({ length: 60 }, (_, at) => `${changed[at] ?? `line ${at}`}\n`).join("");

test("the diff key steps through hunks, files and turns, and sends a hunk with a comment", async () => {
  const project = new Project();
  project.commit(project.repo, { "long.txt": numbers() });
  await project.start();
  const terminal = await project.open(["attach"], { cols: 80, rows: 24 });
  terminal.type(`${prefix}g`);
  await terminal.shows("No turn has changed a file");
  const lead = await project.as("lead");
  await lead("stick take");
  project.save(project.repo, { "a.txt": "earlier\n" });
  await lead("stick pass --status done --next-action none");
  await lead("stick take");
  const changed = numbers({ 5: "first change", 30: "second change", 55: "third change" });
  project.save(project.repo, { "long.txt": changed, "z.txt": "\x1b]2;title\x07\n" });

  terminal.type(`${prefix}g`);
  await terminal.shows(/Turn 2 · lead .* 2 files · hunk 1\/4/, /M long.txt +\+3 -3/, /A z.txt/);
  expect(cellAt(terminal, await placeOf(terminal, "+first change")).getFgColor()).toBe(2);
  expect(cellAt(terminal, await placeOf(terminal, "-line 5")).getFgColor()).toBe(1);
  terminal.type("n@@lead why this?");
  await terminal.shows("with a comment", "+second change");
  terminal.type("\r");
  await terminal.shows("Sent.", "hunk 2/4");
  const [{ text }] = (await project.json("history", "--limit", "1")).messages;
  expect(text).toMatch(/^@lead why this\?\nFrom turn 2, long.txt:\n```\n@@ .*\+second change/s);
  expect(text).not.toMatch(/first|third/);
  terminal.type("]");
  await terminal.shows("hunk 4/4", "+\\x1b]2;title\\x07");
  terminal.type("h");
  await terminal.shows("Turn 1", "+earlier");
  terminal.type("q");
  await terminal.lacks("Turn 1");

  const printed = project.terminal(["agentmux", "diff", "1"]);
  expect(cellAt(printed, await placeOf(printed, "+earlier")).getFgColor()).toBe(2);
  expect(await project.run("diff", "1")).not.toContain("\x1b");
});

const patch = `diff --git a/old name b/new name
similarity index 100%
rename from old name
rename to new name
diff --git a/logo b/x.png b/logo b/x.png
new file mode 100644
Binary files /dev/null and b/logo b/x.png differ
diff --git a/query.sql b/query.sql
--- a/query.sql
+++ b/query.sql
@@ -7,2 +7,41 @@
--- a comment
+${"漢字".repeat(60)}end
${numbers().replace(/^(?=.)/gm, "+")}`;

test.each([
  [26, 5],
  [76, 21],
  [196, 47],
])("at %ix%i, scrolling shows every line of a patch and none is too wide", (cols, rows) => {
  const page = new DiffPage(patch);
  expect(page.files.map(({ path, change }) => `${change} ${path}`)).toEqual([
    "renamed new name",
    "added logo b/x.png",
    "modified query.sql",
  ]);
  const seen = [];
  for (let step = 0; step < 80; step++, page.scroll(1)) seen.push(...withFileList(page, { cols, rows }));
  expect(Math.max(...seen.map(lineWidth))).toBeLessThanOrEqual(cols);
  const text = seen.map((line) => line.map((span) => span.text).join("")).join("\n");
  for (const wanted of ["from old name", "binary file", "7 --- a comment", "+line 59"]) expect(text).toContain(wanted);
  expect(page.place).toBe("hunk 3/3");
});
