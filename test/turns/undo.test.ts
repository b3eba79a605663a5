import * as fs from "node:fs";
import { expect, test } from "vitest";
import { snapshotFileBytesMax } from "../../src/shared/limits.js";
import { until } from "../support/until.js";
import { changesOf, testCheckout } from "./test-checkout.js";

const lines = (first, last) => `${first}\n2\n3\n4\n5\n${last}\n`;
const clockMovesOn = (ms = 60, from = Date.now()) => until(() => Date.now() > from + ms);

test("undo takes one turn's lines out of a file, and keeps a later turn's and the file's rights", async () => {
  const work = await testCheckout();
  work.write("a", lines(1, 6), 0o600);
  const { turn } = await work.turn(() => work.write("a", lines("one", 6)));
  await work.turn(() => work.write("a", lines("one", "six")));
  const undoing = await work.undo(turn);
  expect(work.read("a")).toBe(lines(1, "six"));
  expect(fs.statSync(work.at("a")).mode & 0o777).toBe(0o600);
  expect(await work.room.turnNumbered(undoing.turn)).toMatchObject({ holder: "operator", undoes: turn });
  await expect(work.undo(turn)).rejects.toThrow("gone already");
});

test("a conflict is refused whole and names its files, and the other files can be undone by name", async () => {
  const work = await testCheckout();
  for (const name of ["text", "binary", "src/calm"]) work.write(name, "before\n");
  const { turn } = await work.turn(() => {
    for (const name of ["text", "new", "src/calm"]) work.write(name, "turn\n");
    work.write("binary", "\0turn");
  });
  for (const name of ["text", "new", "binary"]) work.write(name, "later\n");
  const files = work.files();
  await expect(work.undo(turn)).rejects.toThrow("conflicts with binary, new, text");
  await expect(work.undo(turn, ["sr"])).rejects.toThrow('changed nothing at "sr"');
  expect(work.files()).toEqual(files);
  expect((await work.turns.list(10)).map(({ holder }) => holder)).toEqual(["ada", null]);
  await work.undo(turn, ["calm"], { cwd: work.at("src") });
  expect(work.files()).toEqual({ ...files, "src/calm": "file before\n" });
});

test("an ignored file is never written over, nor deleted because the turn stopped ignoring it", async () => {
  const work = await testCheckout();
  work.write("notes", "tracked");
  work.write(".gitignore", ".env\n");
  work.write(".env", "secret");
  await clockMovesOn();
  const { turn } = await work.turn(() => [fs.rmSync(work.at("notes")), work.write(".gitignore", "notes\n")]);
  work.write("notes", "ignored, and in no snapshot");
  await expect(work.undo(turn)).rejects.toThrow("conflicts with notes");
  fs.rmSync(work.at("notes"));
  await work.undo(turn);
  expect(work.files()).toEqual({ notes: "file tracked", ".gitignore": "file .env\n", ".env": "file secret" });
});

test("a file that changed outside the holder's tool calls is marked", async () => {
  const work = await testCheckout();
  const { turn } = await work.turn(async () => {
    work.turns.toolCall(work.ada, "began");
    work.write("by-tool", "1");
    work.turns.toolCall(work.ada, "ended");
    await clockMovesOn();
    work.write("by-hand", "2");
  });
  expect((await work.undo(turn)).files).toEqual([
    { path: "by-hand", change: "added", isOutside: true },
    { path: "by-tool", change: "added" },
  ]);
});

test("undo takes the stick from a holder that rests, tells it, and gives the stick back", async () => {
  const work = await testCheckout();
  const turn = await work.take();
  work.write("a", "1");
  const bob = await work.room.join({ name: "bob", kind: "command", provider: null, checkout: work.path });
  await work.room.take(bob.id);
  await expect(work.undo(turn, [], { isWorking: (name) => name === "ada" })).rejects.toThrow("ada holds the stick");
  await work.undo(turn);
  expect(work.files()).toEqual({});
  expect((await work.turns.list(10)).map((each) => [each.holder, changesOf(each)])).toEqual([
    ["ada", { a: "added" }],
    ["operator", { a: "deleted" }],
    ["ada", {}],
  ]);
  expect((await work.room.sticks())[0].queue).toEqual(["bob"]);
  const { letters } = await work.room.handOver({ member: work.ada, charsMax: 1e4 });
  expect(letters.at(-1).text).toBe(`The operator undid your turn ${turn}. Read these again: a`);
});

test("what changes while the question is open is not undone unseen", async () => {
  const work = await testCheckout();
  const turn = await work.take();
  work.write("listed", "1");
  const confirm = async () => work.write("unlisted", "2");
  await expect(work.undo(turn, [], { confirm })).rejects.toThrow("Run undo again");
  expect(Object.keys(work.files())).toEqual(["listed", "unlisted"]);
});

test("an operator who holds the stick still holds it after an undo", async () => {
  const work = await testCheckout();
  const { turn } = await work.turn(() => work.write("a", "1"));
  await work.room.take(1);
  await work.undo(turn);
  expect((await work.room.sticks())[0].holder).toBe("operator");
});

test.each([
  ["* text=auto", "false"],
  ["* text eol=crlf ident", "false"],
  ["", "true"],
])("with the attributes '%s' and autocrlf %s, undo restores every line ending", async (attributes, autocrlf) => {
  const work = await testCheckout();
  work.git("config", "core.autocrlf", autocrlf);
  work.write(".gitattributes", `${attributes}\n`);
  const texts = { dos: "a\r\n", unix: "$Id$\n", mixed: "a\r\nb\n", gone: "c\r\n" };
  for (const [name, text] of Object.entries(texts)) {
    work.write(name, text);
    // Git reads a file again if it is as new as the index.
    fs.utimesSync(work.at(name), 1e9, 1e9);
  }
  work.commit();
  const before = work.files();
  const { turn } = await work.turn(() => {
    for (const name of ["dos", "unix", "mixed"]) work.write(name, "a\n");
    fs.rmSync(work.at("gone"));
    work.write("new", "d\r\ne\n");
  });
  const after = work.files();
  const undoing = await work.undo(turn);
  expect(work.files()).toEqual(before);
  await work.undo(undoing.turn);
  expect(work.files()).toEqual(after);
});

test("a file whose filter may drop content is refused, and an encrypted one is stored encrypted and restored", async () => {
  const work = await testCheckout();
  work.git("config", "filter.strip.clean", "sed /^output/d");
  for (const way of ["clean", "smudge"]) work.git("config", `filter.git-crypt.${way}`, "tr a-z n-za-m");
  work.write(".gitattributes", "book filter=strip\nkey filter=git-crypt\nplain filter=not-installed\n");
  const names = ["book", "key", "plain"];
  for (const name of names) work.write(name, "old\noutput\n");
  work.commit();
  const { turn, after } = await work.turn(() => names.map((name) => work.write(name, "new\noutput\n")));
  expect(work.git("show", `${after}:key`)).toBe("arj\nbhgchg\n");
  await expect(work.undo(turn)).rejects.toThrow(/Nothing was undone: of book, .*"strip"/);
  await work.undo(turn, ["key", "plain"]);
  expect(names.map(work.read)).toEqual(["new\noutput\n", "old\noutput\n", "old\noutput\n"]);
  const removal = await work.turn(() => [fs.rmSync(work.at("book")), fs.rmSync(work.at(".gitattributes"))]);
  await expect(work.undo(removal.turn)).rejects.toThrow('"strip"');
});

test.each([
  ["git init", false, (work) => work.git("init")],
  ["a change to info/exclude", true, (work) => work.write(".git/info/exclude", "")],
  ["git add --force", true, (work) => work.git("add", "--force", ".venv")],
])("older files that %s brings into view stay, and moved ones go back", async (_, isRepository, reveal) => {
  const work = await testCheckout({ isRepository });
  if (isRepository) work.write(".git/info/exclude", ".venv\n");
  for (const name of [".venv/lib/init", "src/init", "pkg/init"]) work.write(name, "");
  work.write(".venv/config", "precious");
  const before = work.files();
  await clockMovesOn();
  const { turn } = await work.turn(() => {
    reveal(work);
    fs.renameSync(work.at("src"), work.at("lib"));
    for (const name of ["src/init", "pkg/init", "new"]) work.write(name, "written");
  });
  expect((await work.undo(turn)).left.map(({ path }) => path)).toEqual([".venv/config", ".venv/lib/init"]);
  expect(work.files()).toEqual(before);
});

test("a folder that moved goes back, also if another took its place", async () => {
  const work = await testCheckout();
  for (const name of ["current", "next"]) work.write(`${name}/file`, name);
  const before = work.files();
  await clockMovesOn();
  const move = (from, to) => fs.renameSync(work.at(from), work.at(to));
  await work.undo((await work.turn(() => [move("current", "former"), move("next", "current")])).turn);
  expect(work.files()).toEqual(before);
});

test("after an undo, a holder that had not read its grant is woken with its handoff, and a dead one is succeeded", async () => {
  const work = await testCheckout();
  const join = (name) => work.room.join({ name, kind: "agent", provider: "fake", checkout: work.path });
  const bob = await join("bob");
  await work.room.pass({ member: 1, to: "bob", status: "Ready.", next_action: "Write.", artifacts: [] });
  await work.room.take(work.ada);
  const begin = () => work.room.beginUndo({ checkout: work.path, undone: 1 });
  await work.room.endUndo({ ...(await begin()), paths: [] });
  const { letters } = await work.room.handOver({ member: bob.id, charsMax: 1e4 });
  expect(letters).toMatchObject([
    { text: expect.stringContaining("Next: Write.") },
    { text: expect.stringContaining("You now hold the stick"), urgency: "wake" },
  ]);
  expect(letters.map(({ grant }) => grant).at(-1)).toBe("open");
  const loan = await begin();
  await work.room.exit({ member: bob.id, code: 1 });
  await work.room.endUndo({ ...loan, paths: [] });
  expect((await work.room.sticks())[0].holder).toBe("ada");
});

test("a file that was too large to store is not put back to an older version", async () => {
  const work = await testCheckout();
  await work.turn(() => work.write("data", "old and small"));
  fs.truncateSync(work.at("data"), snapshotFileBytesMax + 1);
  const { turn } = await work.turn(() => [work.write("data", "rebuilt"), work.write("other", "")]);
  expect((await work.undo(turn)).left).toEqual([{ path: "data", reason: expect.stringContaining("too large") }]);
  expect(work.files()).toEqual({ data: "file rebuilt" });
});
