import * as fs from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { testCheckout } from "./test-checkout.js";

/** Few, so that edits collide and files and folders swap places. One character is one byte: \xff is no UTF-8. */
const part = fc.constantFrom("a", "b", "-r f", "new\nline", ':(top)*"\\', "caf\xc3\xa9", "\xff\x1b[2J");
const path = fc.array(part, { minLength: 1, maxLength: 3 }).map((parts) => parts.join("/"));
const content = fc.oneof(fc.constantFrom("", "same\n", "dos\r\nunix\n", "\0\xff"), fc.string());
const edit = fc.record({ kind: fc.constantFrom("file", "program", "link", "delete", "move"), path, to: path, content });
const edits = fc.array(edit, { minLength: 1, maxLength: 8 });

function apply(folder, { kind, path, to, content }) {
  const at = (name) => Buffer.concat([Buffer.from(`${folder}/`), Buffer.from(name, "latin1")]);
  const parents = (name) => [...name.matchAll(/\//g)].map(({ index }) => name.slice(0, index));
  const isFolder = (name) => fs.lstatSync(at(name), { throwIfNoEntry: false })?.isDirectory();
  const remove = (name) => {
    if (!isFolder(name)) return fs.lstatSync(at(name), { throwIfNoEntry: false }) && fs.unlinkSync(at(name));
    for (const child of fs.readdirSync(at(name), "latin1")) remove(`${name}/${child}`);
    fs.rmdirSync(at(name));
  };
  const clear = (name) => {
    for (const parent of parents(name)) {
      if (isFolder(parent)) continue;
      remove(parent);
      fs.mkdirSync(at(parent));
    }
    remove(name);
  };
  if (kind === "move") {
    if (!parents(path).every(isFolder) || !fs.existsSync(at(path))) return;
    fs.renameSync(at(path), at("moving"));
    clear(to);
    return fs.renameSync(at("moving"), at(to));
  }
  clear(path);
  if (kind === "link") fs.symlinkSync("b", at(path));
  else if (kind !== "delete")
    fs.writeFileSync(at(path), content, { encoding: "latin1", mode: kind === "file" ? 0o644 : 0o755 });
}

/** All that git keeps for the user: HEAD, the index byte for byte, and every ref but ours, with the stash's log. */
function usersGit({ at, git }) {
  if (!fs.existsSync(at(".git"))) return "no repository";
  const files = ["HEAD", "index", "logs/refs/stash"].map((name) => at(`.git/${name}`));
  const refs = git("for-each-ref").replace(/^.*\trefs\/agentmux\/.*\n/gm, "");
  return [refs, ...files.map((file) => fs.existsSync(file) && fs.readFileSync(file, "hex"))];
}

const numRuns = Number(process.env.UNDO_RUNS ?? 5);

test.each(["with commits and a stash", "with no commit", "that is no repository"])(
  "in a folder %s, undo restores the files exactly, can be undone, and leaves the user's git alone",
  async (kind) => {
    let undone = 0;
    const property = fc.asyncProperty(edits, edits, edits, async (committed, uncommitted, inTurn) => {
      const work = await testCheckout({ isRepository: kind !== "that is no repository" });
      const make = (all) => all.map((each) => apply(work.path, each));
      make(committed);
      if (kind === "with commits and a stash") {
        work.commit();
        work.write("stashed", "for later");
        work.git("stash", "--include-untracked");
      }
      work.write("staged", "half done");
      if (kind !== "that is no repository") work.git("add", "staged");
      make(uncommitted);
      const [before, git] = [work.files(), usersGit(work)];
      const { turn, files } = await work.turn(() => make(inTurn));
      const after = work.files();
      if (files.length === 0) return void expect(after).toEqual(before);
      const undoing = await work.undo(turn);
      expect(work.files()).toEqual(before);
      await work.undo(undoing.turn);
      expect(work.files()).toEqual(after);
      expect(usersGit(work)).toEqual(git);
      expect(work.warnings()).toEqual([]);
      undone++;
    });
    await fc.assert(property, { numRuns });
    expect(undone).toBeGreaterThan(0);
  },
  numRuns * 15_000,
);
