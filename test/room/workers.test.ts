// Grants and workers, as the room's rules see them.
import { expect, test } from "vitest";
import { operator, testRoom } from "./test-room.js";

const hourMs = 3_600_000;
const providers = { codex: [], claude: ["Haiku", "opus"] };

/** ada has a grant, and has read of it. */
function granted(terms = {}) {
  const room = testRoom();
  room.grant = (more = {}) =>
    room.giveGrant({ member: "ada", providers, repository: "/repo", atOnce: 2, total: 3, forMs: hourMs, ...more });
  const job = { provider: "codex", base: "HEAD", assignment: "Add export", criteria: ["tests pass"], taken: [] };
  room.hire = (more = {}, by = "ada") => room.hireWorker({ coordinator: room.id[by], ...job, ...more });
  room.start = (more = {}) => {
    const { member, name } = room.hire(more);
    const tree = { name, path: `/trees/${name}`, branch: `agentmux/${name}`, base: "0123456789" };
    room.addWorktree({ name, path: tree.path, origin: "/repo" });
    room.enter(name, "agent", tree.path);
    room.workerStarted({ member, tree });
    return member;
  };
  room.texts = (name) => room.read(name).map(({ text }) => text);
  room.states = () => room.workersFor(operator).map(({ state }) => state);
  room.grant(terms);
  room.news = room.texts("ada");
  return room;
}

/** worker-1 has read its assignment. */
function atWork() {
  const room = granted();
  const member = room.start();
  room.read("worker-1");
  room.report = (summary, failed = false) => room.reportAsWorker({ member, summary, failed });
  return { room, member };
}

test("a grant tells its holder the call to make, and only the holder and the operator see it", () => {
  const room = granted();
  expect(room.news).toEqual([expect.stringMatching(/codex or claude \(Haiku, opus\).*worker start codex/)]);
  expect([operator, room.id.ada, room.id.bob].map((id) => room.grantsFor(id).length)).toEqual([1, 1, 0]);
  expect(() => room.hire({}, "bob")).toThrow("no grant to start workers. Ask the operator to run: grant bob");
});

test("an order holds the grant's own provider, model and repository, and nothing beyond them", () => {
  const room = granted({ atOnce: 9, total: 9 });
  expect(room.hire({ provider: "CLAUDE" })).toMatchObject({ provider: "claude", model: "Haiku", repository: "/repo" });
  expect(room.hire({ provider: "claude", model: "OPUS" }).model).toBe("opus");
  expect(room.hire().model).toBe(null);
  for (const provider of ["gemini", "codex:boss", "constructor", ""])
    expect(() => room.hire({ provider })).toThrow("does not cover the provider");
  for (const model of ["sonnet", "opus --verbose", ""])
    expect(() => room.hire({ provider: "claude", model })).toThrow("does not cover the model");
  expect(() => room.hire({ model: "opus" })).toThrow("no choice of model for codex");
  expect(room.grantsFor(operator)[0].used).toBe(3);
});

test("a grant limits the workers at once, even as they start, and in all", () => {
  const room = granted();
  room.start();
  const starting = room.hire();
  expect(() => room.hire()).toThrow("2 workers (worker-1, worker-2), and your grant allows 2 at once");
  room.workerNotStarted(starting.member);
  const second = room.start();
  room.read("worker-2");
  room.reportAsWorker({ member: second, summary: "Done.", failed: false });
  expect(() => room.hire()).toThrow("Free a place with: worker stop worker-2");
  room.leave(second);
  room.leave(room.start());
  expect(() => room.hire()).toThrow("all the workers that your grant gives (3)");
});

test("a grant ends with its time, its revocation or its holder's pane, and not with a restart", () => {
  const room = granted();
  room.open("/repo");
  room.enter("ada");
  room.now += hourMs - 1;
  const member = room.start();
  room.now += 1;
  expect(() => room.hire()).toThrow("Your grant expired");
  room.grant();
  room.revokeGrant("@Ada");
  expect(() => room.hire()).toThrow("no grant");
  expect(() => room.revokeGrant("ada")).toThrow("ada has no grant");
  room.read("worker-1");
  expect(room.reportAsWorker({ member, summary: "Done.", failed: false }).state).toBe("done");
  room.grant();
  room.leave(room.id.ada);
  room.enter("ada");
  expect(() => room.hire()).toThrow("no grant");
});

test("a worker can neither start workers nor be given a grant", () => {
  const { room } = atWork();
  expect(() => room.hire({}, "worker-1")).toThrow("A worker cannot start workers");
  expect(() => room.grant({ member: "worker-1" })).toThrow("worker-1 is a worker");
});

test("a worker has a name that nobody had, and is woken with its assignment but not by talk to the room", () => {
  const room = granted();
  room.leave(room.enter("worker-1"));
  room.addTask({ actor: operator, title: "Export", details: "As CSV.", criteria: ["Excel opens it"] });
  room.start({ task: "T1", assignment: "Use\r\nsemicolons.", taken: ["worker-1-2"] });
  room.tell("operator", "Lunch.");
  expect(room.read("worker-1-3")).toMatchObject([
    { from: "agentmux", urgency: "wake", text: expect.stringMatching(/from commit 01234567\..*call report/s) },
    { from: "ada", text: "Export\nAs CSV.\nUse\nsemicolons.\nDone when:\n- Excel opens it\n- tests pass" },
  ]);
  expect(() => room.hire({ criteria: [" "] })).toThrow("--criteria");
  expect(() => room.hire({ assignment: "\n" })).toThrow("Say what the worker is to do");
});

test("a blocker, a question and the result reach the coordinator alone", () => {
  const { room } = atWork();
  room.report("Which separator?", true);
  expect([room.states(), room.ahead("ada").waking]).toEqual([["blocked"], 1]);
  room.tell("ada", "Commas.", { channel: "@worker-1" });
  expect(room.states()).toEqual(["working"]);
  room.tell("worker-1", "And quotes?");
  room.report("Exports with commas.");
  expect(room.texts("ada")).toEqual([
    expect.stringMatching(/blocked:\nWhich separator\?.*dm worker-1 TEXT/s),
    "And quotes?",
    expect.stringMatching(/done:\nExports with commas\..*\/trees\/worker-1.*review worker-1/s),
  ]);
  expect([room.texts("bob"), room.workersFor(room.id.bob)]).toEqual([[], []]);
  expect(JSON.stringify([room.timeline({ limit: 99 }), room.profiles()])).not.toMatch(/separator|commas|Add export/i);
  expect(() => room.stopWorker({ actor: room.id.bob, name: "worker-1" })).toThrow('You have no worker "worker-1"');
});

test("a report counts only between reading the assignment and being stopped", () => {
  const room = granted();
  const member = room.start();
  const report = () => room.reportAsWorker({ member, summary: "Done.", failed: false });
  expect(report).toThrow("You have not read your assignment");
  room.read("worker-1");
  expect(() => room.stopWorker({ actor: member, name: "worker-1" })).toThrow("Only your coordinator");
  room.stopWorker({ actor: room.id.ada, name: "worker-1" });
  room.leave(member);
  expect(report).toThrow("Your assignment is over");
  expect([room.states(), room.texts("ada")]).toEqual([["stopped"], []]);
});

test("a worker that falls silent is reported once, unless something will wake it", () => {
  const room = granted();
  const member = room.start();
  room.rest(member);
  room.read("worker-1");
  expect(room.states()).toEqual(["working"]);
  room.rest(member);
  room.rest(member);
  expect(room.ahead("ada")).toMatchObject({ waking: 1, chain: 1 });
  expect(room.texts("ada")).toEqual([expect.stringContaining("worker-1 ended its turn with no report")]);
  room.progress({ member, since: room.now });
  expect(room.states()).toEqual(["working"]);
});

test("a dead worker is reported once and keeps its tree, and goes on if it is started again", () => {
  const { room, member } = atWork();
  room.exit({ member, code: 137 });
  room.leave(member);
  expect(room.read("ada")).toMatchObject([{ urgency: "wake", text: expect.stringContaining("exited with code 137") }]);
  expect(room.workersFor(operator)).toMatchObject([{ state: "dead", tree: { path: "/trees/worker-1" } }]);
  room.enter("worker-1");
  expect(room.texts("worker-1")).toEqual([expect.stringContaining("You were restarted")]);
  room.report("Done.");
  room.read("ada");
  room.exit({ member, code: 0 });
  expect([room.states(), room.texts("ada")]).toEqual([["done"], []]);
  room.forgetWorktree("/trees/worker-1");
  expect(room.states()).toEqual([]);
});

test("a coordinator hears when the operator stops its worker", () => {
  const { room } = atWork();
  room.stopWorker({ actor: operator, name: "@Worker-1" });
  expect(room.texts("ada")).toEqual([expect.stringContaining("The operator stopped your worker worker-1")]);
});

test("after a crash, a restored worker is woken to go on, and the others are reported", () => {
  const room = granted({ atOnce: 3 });
  room.start();
  room.start();
  room.read("worker-1");
  room.hire();
  room.open("/repo");
  for (const name of ["ada", "worker-1", "worker-3"]) room.enter(name);
  room.missWorkers();
  expect([room.states(), room.ahead("worker-1").waking]).toEqual([["working", "dead"], 1]);
  expect(room.texts("ada")).toEqual([
    expect.stringContaining("worker-3 was cut off as it started"),
    expect.stringContaining("worker-2 ended with the room's last server"),
  ]);
  expect(room.recap(room.id["worker-1"]).tasks).toEqual([expect.stringMatching(/from ada.*worker show.*Add export/)]);
});
