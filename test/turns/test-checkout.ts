// A real folder, real git and the real room rules, with no server in between.
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { rules } from "../../src/room/rules.js";
import { Store } from "../../src/room/storage/store.js";
import { Turns } from "../../src/turns/turns.js";

function asyncRoom(store, events) {
  const listeners = [];
  const room = { listen: (listener) => listeners.push(listener) };
  for (const [name, rule] of Object.entries(rules)) {
    room[name] = async (input) => {
      const done = store.transact(Date.now(), () => rule(store, input));
      events.push(...done.events);
      if (done.events.length > 0) for (const listener of listeners) listener(done.events);
      return done.result;
    };
  }
  return room;
}

/** Every file below a folder, by its name's bytes: its content, and whether it is a link or executable. */
export function filesIn(folder, inner = "") {
  const at = (name) => Buffer.concat([Buffer.from(`${folder}/`), Buffer.from(name, "latin1")]);
  const entries = fs.readdirSync(at(inner), "latin1").flatMap((name) => {
    const path = inner + name;
    const stats = fs.lstatSync(at(path));
    if (path === ".git") return [];
    if (stats.isDirectory()) return Object.entries(filesIn(folder, `${path}/`));
    if (stats.isSymbolicLink()) return [[path, `link ${fs.readlinkSync(at(path))}`]];
    return [[path, `${stats.mode & 0o100 ? "program" : "file"} ${fs.readFileSync(at(path), "latin1")}`]];
  });
  return Object.fromEntries(entries);
}

export async function testCheckout({ isRepository = true, path = "" } = {}) {
  const root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "agentmux-turns-")));
  path ||= join(root, "work");
  fs.mkdirSync(path, { recursive: true });
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"];
  const git = (...args) => execFileSync("git", [...identity, ...args], { cwd: path, encoding: "utf8", stdio: "pipe" });
  if (isRepository) git("init", "--quiet");
  const events = [];
  const store = new Store(":memory:");
  const room = asyncRoom(store, events);
  await room.open(path);
  const { id: ada } = await room.join({ name: "ada", kind: "command", provider: null, checkout: path });
  const turns = new Turns(room, join(root, "room"), path);
  onTestFinished(async () => {
    await turns.close();
    await turns.inQueue(path, async () => {});
    fs.rmSync(root, { recursive: true, force: true });
  });
  const at = (name) => join(path, name);
  const take = async () => {
    const { turn } = await room.take(ada);
    await turns.opened(turn);
    return turn;
  };
  return {
    ...{ root, path, git, events, store, room, turns, ada, at, take },
    write(name, content, mode = 0o644) {
      fs.mkdirSync(dirname(at(name)), { recursive: true });
      fs.writeFileSync(at(name), content, { mode });
    },
    read: (name) => fs.readFileSync(at(name), "utf8"),
    files: () => filesIn(path),
    commit() {
      git("add", "--all");
      git("commit", "--quiet", "--allow-empty", "--message", "work");
    },
    /** Runs the edits as one turn of ada's, and resolves to its record. */
    async turn(edits) {
      const turn = await take();
      await edits();
      await room.rest(ada);
      await turns.settled();
      return room.turnNumbered(turn);
    },
    undo: (turn, paths = [], more = {}) =>
      turns.undo({ turn, paths, cwd: path, isWorking: () => false, confirm: async () => {}, ...more }),
    warnings: () => events.filter(({ type }) => type === "warned").map(({ text }) => text),
  };
}

export const changesOf = ({ files }) => Object.fromEntries(files.map(({ path, change }) => [path, change]));
