import * as fs from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { keptTurnsMax, newBytesMax, snapshotFileBytesMax } from "../../src/shared/limits.js";
import { Turns } from "../../src/turns/turns.js";
import { changesOf, testCheckout } from "./test-checkout.js";

test("a turn lists what was added, modified, deleted, renamed and made executable, and no ignored file", async () => {
  const work = await testCheckout();
  for (const name of ["kept", "edited", "gone", "old", "script", "tracked.log"]) work.write(name, `${name}\n`);
  work.commit();
  work.write(".gitignore", "*.log\n");
  work.git("update-index", "--assume-unchanged", "edited");
  const turn = await work.turn(() => {
    for (const name of ["edited", "tracked.log", "other.log"]) work.write(name, "changed\n");
    work.write("image", Buffer.from([0, 1, 2]));
    fs.rmSync(work.at("gone"));
    fs.renameSync(work.at("old"), work.at("new"));
    fs.chmodSync(work.at("script"), 0o755);
    work.commit();
  });
  expect(changesOf(turn)).toEqual({
    ...{ edited: "modified", "tracked.log": "modified", script: "modified" },
    ...{ image: "added", gone: "deleted", new: "renamed" },
  });
  const { patch } = await work.turns.diff(`${turn.turn}`, work.path);
  for (const line of ["rename from old", "new mode 100755", "Binary files", "-edited\n+changed"]) {
    expect(patch).toContain(line);
  }
});

test("one snapshot closes a turn and opens the next, if the queue stands still between them", async () => {
  const work = await testCheckout();
  const first = await work.take();
  work.write("first", "1");
  const snapshot = await work.turns.withLedger(work.path, async (ledger) => vi.spyOn(ledger, "snapshot"));
  const { turn: second } = await work.turns.inQueue(work.path, async () => {
    await work.room.rest(work.ada);
    return work.room.take(work.ada);
  });
  await work.turns.opened(second);
  await work.turns.settled();
  expect(snapshot).toHaveBeenCalledTimes(1);
  work.write("second", "2");
  const listed = await work.turns.list(10);
  expect(listed.map((turn) => [turn.turn, changesOf(turn)])).toEqual([
    [first, { first: "added" }],
    [second, { second: "added" }],
  ]);
});

test("changes between two turns form one turn with no holder, in their place, each file flagged once", async () => {
  const work = await testCheckout();
  await work.turn(() => work.write("first", "1"));
  for (const [name, text] of Object.entries({ a: "1", "./a": "2", b: "3" })) {
    work.write(name, text);
    await work.turns.catchUp(work.path);
  }
  await work.turn(() => work.write("second", "2"));
  work.write("unwatched", "4");
  await work.turn(() => work.write("third", "3"));
  const listed = await work.turns.list(10);
  expect(listed.map((turn) => [turn.holder, ...Object.keys(changesOf(turn))].join())).toEqual([
    ...["ada,first", ",a,b", "ada,second", ",unwatched", "ada,third"],
  ]);
  const flags = work.events.filter(({ type }) => type === "flagged");
  expect(flags.map(({ paths, during }) => [...paths, ...during])).toEqual([["a"], ["b"], ["unwatched"]]);
  const range = await work.turns.diff(`${listed[3].turn}..${listed[4].turn}`, work.path);
  expect(changesOf(range)).toEqual({ unwatched: "added", third: "added" });
});

test("a huge file is left out with one notice, and too much that is new costs only the diff", async () => {
  const work = await testCheckout();
  const sparse = (name, bytes) => {
    work.write(name, "");
    fs.truncateSync(work.at(name), bytes);
  };
  const turn = await work.turn(() => [sparse("huge", snapshotFileBytesMax + 1), work.write("small", "x")]);
  await work.turn(() => {});
  expect(changesOf(turn)).toEqual({ small: "added" });
  expect(work.warnings()).toEqual([expect.stringMatching(/over 10 MB.*: huge$/)]);
  const flood = await work.turn(() => {
    for (let n = 0; n * snapshotFileBytesMax <= newBytesMax; n++) sparse(`build/${n}`, snapshotFileBytesMax);
  });
  expect(work.warnings()[1]).toMatch(/no diff or undo.*512 MB.*\.gitignore/);
  await expect(work.turns.diff(`${flood.turn}`, work.path)).rejects.toThrow("has no snapshot");
  work.write(".gitignore", "build\n");
  expect(changesOf(await work.turn(() => work.write("later", "x")))).toEqual({ later: "added" });
});

test("a home folder is not copied", async () => {
  const work = await testCheckout({ isRepository: false });
  vi.stubEnv("HOME", work.path);
  onTestFinished(() => void vi.unstubAllEnvs());
  expect((await work.turn(() => work.write(".ssh/key", "secret"))).files).toEqual([]);
  expect(work.warnings()).toEqual([expect.stringContaining("A home folder is not copied")]);
});

test("a repository inside the checkout counts as its commit, and undo leaves it alone", async () => {
  const work = await testCheckout();
  const commit = () => work.git("-C", "lib", "commit", "--allow-empty", "--message", "more");
  for (const name of ["lib", "empty"]) work.git("init", name);
  commit();
  const turn = await work.turn(() => [commit(), work.write("lib/inner", "x"), work.write("outer", "x")]);
  expect(changesOf(turn)).toEqual({ lib: "modified", outer: "added" });
  expect((await work.undo(turn.turn)).left).toEqual([{ path: "lib", reason: "it is a repository of its own" }]);
  expect([fs.existsSync(work.at("lib/inner")), fs.existsSync(work.at("outer"))]).toEqual([true, false]);
});

test("a plain folder gets no file of ours, and its turns survive git init", async () => {
  const work = await testCheckout({ isRepository: false });
  const first = await work.turn(() => work.write("a", "1\n"));
  expect(fs.readdirSync(work.path)).toEqual(["a"]);
  const second = await work.turn(() => [work.git("init"), work.write("b", "2\n")]);
  expect(changesOf(second)).toEqual({ b: "added" });
  await work.undo(first.turn);
  expect(work.files()).toEqual({ b: "file 2\n" });
});

test("no hook, file monitor or diff program of the user's runs", async () => {
  const work = await testCheckout();
  const tripwire = join(work.root, "tripwire");
  fs.writeFileSync(tripwire, `#!/bin/sh\necho "$0" >> ${work.root}/ran\n`, { mode: 0o755 });
  work.write(".gitattributes", "* diff=own\n");
  for (const hook of ["reference-transaction", "post-index-change"]) {
    work.write(`.git/hooks/${hook}`, fs.readFileSync(tripwire), 0o755);
  }
  for (const key of ["core.fsmonitor", "diff.external", "diff.own.textconv"]) work.git("config", key, tripwire);
  const { turn } = await work.turn(() => work.write("a", "1\n"));
  expect((await work.turns.diff(`${turn}`, work.path)).patch).toContain("+1");
  await work.undo(turn);
  expect(fs.existsSync(join(work.root, "ran"))).toBe(false);
});

test("no setting of the user's changes a turn's patch", async () => {
  const work = await testCheckout();
  work.write("a", "1\n\n2\n");
  const { turn } = await work.turn(() => work.write("a", "1\n\n3\n"));
  for (const key of ["noprefix", "mnemonicPrefix", "suppressBlankEmpty"]) work.git("config", `diff.${key}`, "true");
  work.git("config", "diff.context", "0");
  work.git("config", "color.diff", "always");
  const { patch } = await work.turns.diff(`${turn}`, work.path);
  expect(patch).toContain("--- a/a\n+++ b/a\n@@ -1,3 +1,3 @@\n 1\n \n-2\n+3\n");
});

test("old snapshots are pruned, and those of recent turns and of another room outlive git gc", async () => {
  const work = await testCheckout();
  const neighbour = await testCheckout({ path: work.path });
  const theirs = await neighbour.turn(() => work.write("a", "neighbour\n"));
  const old = await work.turn(() => work.write("a", "old\n"));
  await work.turn(() => work.write("a", "older than kept\n"));
  const filler = "INSERT INTO turns (checkout, started_at, ended_at, is_recorded) VALUES (1, 0, 0, 1)";
  for (let n = 0; n < keptTurnsMax; n++) work.store.run(filler);
  const recent = await work.turn(() => work.write("a", "recent\n"));
  const nextServer = new Turns(work.room, join(work.root, "room"), work.path);
  await nextServer.catchUp(work.path);
  await nextServer.inQueue(work.path, async () => {});
  work.git("gc", "--prune=now");
  expect(() => work.git("cat-file", "-e", old.after)).toThrow();
  await expect(work.undo(old.turn)).rejects.toThrow("has no snapshot");
  expect(changesOf(await work.room.turnNumbered(old.turn))).toEqual({ a: "modified" });
  expect((await work.turns.diff(`${recent.turn}`, work.path)).patch).toContain("+recent");
  expect((await neighbour.turns.diff(`${theirs.turn}`, work.path)).patch).toContain("+neighbour");
});

test("files marked skip-worktree, and ignored files that git comes to track, are in their turns", async () => {
  const work = await testCheckout();
  for (const name of ["local", "late.log"]) work.write(name, "1");
  work.write(".gitignore", "*.log\n");
  work.commit();
  work.git("update-index", "--skip-worktree", "local");
  work.git("update-index", "--split-index");
  await work.turn(() => work.git("add", "--force", "late.log"));
  const edit = await work.turn(() => [work.write("local", "2"), fs.rmSync(work.at("late.log"))]);
  expect(changesOf(edit)).toEqual({ local: "modified", "late.log": "deleted" });
  const undoing = await work.room.turnNumbered((await work.undo(edit.turn)).turn);
  expect(changesOf(undoing)).toEqual({ local: "modified", "late.log": "added" });
  expect(work.git("ls-files", "-v", "local")).toBe("S local\n");
});

test("in a sparse checkout, files that are left out do not count as deleted, and count once they are there", async () => {
  const work = await testCheckout();
  for (const name of ["in/a", "out/b"]) work.write(name, "1");
  work.commit();
  work.git("sparse-checkout", "set", "--sparse-index", "in");
  const { after } = await work.turn(() => work.write("in/a", "2"));
  expect(work.git("diff", "--name-status", "HEAD", after)).toBe("M\tin/a\n");
  work.git("sparse-checkout", "add", "out");
  expect(changesOf(await work.turn(() => work.write("out/b", "2")))).toEqual({ "out/b": "modified" });
});

test("the console hears once that an approval has gone stale, also one given in mid-turn", async () => {
  const work = await testCheckout();
  const approve = async () => {
    const snapshot = await work.turns.snapshot(work.path);
    const about = { checkout: work.path, snapshot, commit: null, subject: "it", authors: [] };
    await work.room.review({ member: work.ada, objection: null, ...about });
  };
  await work.turn(() => work.write("a", "1"));
  await approve();
  await work.turn(() => {});
  expect(work.warnings()).toEqual([]);
  for (const text of ["2", "3"]) await work.turn(() => work.write("a", text));
  await work.turn(async () => [work.write("a", "4"), await approve(), work.write("a", "5")]);
  const told = (turn) => expect.stringMatching(`^ada's approval of snapshot \\w{8} is stale: turn ${turn} changed`);
  expect(work.warnings()).toEqual([told(3), told(5)]);
});
