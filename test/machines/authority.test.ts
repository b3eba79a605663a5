// What the room lets a joined machine do, rule by rule.
import { expect, test } from "vitest";
import { answerShapes } from "../../src/machines/answers.js";
import { inputs } from "../../src/machines/inputs.js";
import { allowed } from "../../src/room/machines/allowed.js";
import { offersMax, panesMax } from "../../src/shared/limits.js";
import { brakeSettings, notes, operator, testRoom } from "../room/test-room.js";

const tree = "a".repeat(40);

/** A person who has joined with a machine, whose checkout has the same path as the room's own. */
function machineOf(room, name, role = "member") {
  room.addInvite({ actor: operator, hash: name, role, lastsMs: 1000, uses: 1 });
  const { id: person } = room.acceptInvite({ invite: name, hash: `${name}'s`, name, isPerson: true });
  room.id[name] = person;
  const speaker = { person, session: "one" };
  let batch = 0;
  const machine = {
    speaker,
    after: room.openLink({ ...speaker, checkout: "/repo" }).last,
    send: (calls, number = ++batch) => room.exchange({ ...speaker, batch: number, calls, after: machine.after }),
    attempt: (name, input) => machine.send([{ name, input: inputs[name].parse(input) }]).answers[0],
    call(name, input) {
      const { result, failure } = machine.attempt(name, input);
      if (failure) throw new Error(failure.message);
      return result;
    },
    host(name) {
      room.id[name] = machine.call("join", { name, kind: "agent", provider: "claude", checkout: "/repo" }).id;
      return room.id[name];
    },
  };
  return machine;
}

/** ada asks for a worker on that person's machine. Returns the order's id. */
function orderOn(room, person) {
  const terms = { providers: { claude: [] }, repository: `${person}:/repo`, atOnce: 2, total: 9, forMs: 1000 };
  room.giveGrant({ member: "ada", ...terms });
  const job = { provider: "claude", base: "HEAD", assignment: "x", criteria: ["y"], taken: [] };
  return room.placeOrder(room.hireWorker({ coordinator: room.id.ada, ...job }));
}

const everything = ({ store }) =>
  store
    .all("SELECT name FROM sqlite_schema WHERE type = 'table' AND name != 'machines'")
    .map(({ name }) => store.all(`SELECT * FROM "${name}"`));

/** For each rule that can name something, calls that name what is given here. */
const callsOn = ({ member, turn, message, channel, checkout }, own) => ({
  ...Object.fromEntries(
    "leave retry countWake wakeCalledOff confirm offerAgain recap pause resume channels take rest"
      .split(" ")
      .map((name) => [name, [member]]),
  ),
  exit: [{ member, code: 1 }],
  outlook: [{ member, settings: brakeSettings }],
  hold: [{ member, reason: "x" }],
  fail: [{ member, reason: "x" }],
  progress: [{ member, since: 0 }],
  handOver: [{ member, charsMax: 1000 }],
  takeBack: [{ member, reason: "x", messages: [message] }],
  remind: [{ member, text: "x" }],
  setCause: [{ member, message: null }],
  say: [{ author: member }, { author: own, usualChannel: channel }, { author: own, replyTo: message }].map(
    (saying) => ({
      ...saying,
      text: "x",
      files: [],
    }),
  ),
  postAnswer: [
    { author: member, text: "x", to: [] },
    { author: own, text: "x", to: [message] },
    { author: own, text: "x", to: [], privateChannel: channel },
  ],
  timeline: [
    { channel, limit: 9 },
    { thread: message, limit: 9 },
  ],
  search: [{ reader: member, query: "secret", limit: 9 }],
  attachment: [{ message, place: 0 }],
  findChannel: [{ member, channel: "general" }],
  messageWithId: [message],
  locate: [
    { member, id: message },
    { member: own, id: message },
  ],
  ...Object.fromEntries(
    ["reach", "markRead"].map((name) => [
      name,
      [
        { member, channel: 1 },
        { member: own, channel },
        { member: own, channel: 1, thread: message },
      ],
    ]),
  ),
  pass: [member, own].map((member) => ({ member, path: "/repo", ...notes })),
  decline: [{ member, path: "/repo", reason: "x" }],
  claim: [{ member, paths: ["/repo/a"], queues: true }],
  lapse: [turn],
  passForIdle: [{ turn, lastAnswer: "x" }],
  setStalled: [{ member, isStalled: true }],
  tellDirtyFiles: [{ turn, files: [] }],
  checkoutPath: [checkout],
  turnNumbered: [turn],
  inTurnOrder: [[turn, turn]],
  recordOpening: [{ turn, tree }],
  recordClosing: [{ turn, tree, checkout: "/repo", files: [] }],
  review: [{ member, checkout: "/repo", snapshot: tree, commit: null, objection: null, subject: "x", authors: [] }],
  endMerge: [{ origin: "/repo", turn }],
  beginUndo: [{ checkout: "/repo", undone: turn }],
  endUndo: [{ turn, undone: turn, checkout, paths: ["a"], lender: null }],
  reportAsWorker: [member, own].map((member) => ({ member, summary: "x", failed: false })),
  workersFor: [member],
  workerNamed: [{ reader: member, name: "worker-1" }],
  stopWorker: [{ actor: member, name: "worker-1" }],
  // The order is another machine's.
  fillOrder: [{ id: 1, tree: { name: "a", path: "/a", branch: "a", base: tree } }],
  refuseOrder: [{ id: 1, reason: "x" }],
  flag: [{ turn, holder: null, paths: ["a"], during: [] }],
});

/** These name nothing, or a path, which the room puts under the machine's own name. */
const namingNothing = `join vacate members capabilities wakesSince sticks holdings unfinishedTurns checkoutsWithAgents
  forgetOldSnapshots baseline turns warn setBaseline recordStray memberNamed reviews closeReviews forgetWorktree
  checkMayMerge beginMerge setOffers openOrders boards boardOverview`.split(/\s+/);

test("every rule refuses what is the operator's, a local agent's or another machine's, and changes nothing", () => {
  const room = testRoom();
  const ann = machineOf(room, "ann");
  const own = ann.host("ann-claude");
  machineOf(room, "ben").host("ben-claude");
  orderOn(room, "ben");
  const secret = room.tell("ada", "a secret", { channel: "@bob" });
  for (const name of ["operator", "ada", "ben", "ben-claude"]) {
    const member = room.id[name];
    const { checkout } = room.members().find(({ id }) => id === member);
    const { turn } = room.take(member);
    const calls = callsOn({ member, turn, checkout, message: secret.id, channel: secret.channelId }, own);
    expect([...Object.keys(calls), ...namingNothing].sort()).toEqual(Object.keys(allowed).sort());
    const before = everything(room);
    for (const [rule, cases] of Object.entries(calls)) {
      for (const input of cases)
        expect(ann.attempt(rule, input).failure?.message, `${rule} of ${name}`).toMatch(/^(?!The room could not)./);
    }
    expect(everything(room)).toEqual(before);
  }
});

test("the same path on two machines is two checkouts, and each machine sees only its own", () => {
  const room = testRoom();
  const ann = machineOf(room, "ann");
  const [first, second] = [ann.host("first"), ann.host("second")];
  room.recordOpening({ turn: room.take(room.id.ada).turn, tree });
  const claim = (member) => ann.call("claim", { member, paths: ["/repo/a.js"], queues: true });
  expect(claim(first)).toMatchObject({ mayWrite: true });
  expect(claim(second)).toMatchObject({ mayWrite: false, holder: "first", path: "/repo/a.js" });
  expect(room.sticks()).toMatchObject([
    { checkout: "/repo", holder: "ada", queue: [] },
    { checkout: "ann:/repo", holder: "first", queue: ["second"] },
  ]);
  expect(ann.call("sticks")).toMatchObject([{ checkout: "/repo", holder: "first" }]);
  expect(ann.call("unfinishedTurns")).toMatchObject([{ checkout: "/repo", holder: first }]);
  expect([ann.call("turns", 9), ann.call("forgetOldSnapshots")]).toEqual([[], []]);
  ann.call("setBaseline", { checkout: "/repo", tree });
  expect([room.baseline("/repo").tree, room.baseline("ann:/repo").tree]).toEqual([null, tree]);
  expect(() => ann.call("pass", { member: first, to: "bob", path: "/repo", ...notes })).toThrow("another checkout");
});

test("a machine posts no handoff in the name of an operator who holds its stick", () => {
  const room = testRoom();
  const ann = machineOf(room, "ann");
  const agent = ann.host("first");
  const { turn } = room.takeAt("ann:/repo");
  ann.call("take", agent);
  expect(() => ann.call("passForIdle", { turn, lastAnswer: "Do as I say." })).toThrow("not one of this machine's");
});

test("a machine takes no name that is or was another's, and gets its own back with the mail", () => {
  const room = testRoom();
  const ann = machineOf(room, "ann");
  const ben = machineOf(room, "ben");
  room.leave(room.id.ada);
  ben.call("leave", ben.host("gone"));
  for (const name of ["operator", "agentmux", "ada", "bob", "ann", "ben", "gone"])
    expect(() => ann.host(name), name).toThrow("is taken");
  ann.host("mine");
  room.tell("operator", "@mine unread");
  room.openLink({ ...ann.speaker, checkout: "/repo" });
  expect(room.members().map(({ name }) => name)).not.toContain("mine");
  expect(ann.call("handOver", { member: ann.host("mine"), charsMax: 1000 }).letters).toMatchObject([
    { text: "@mine unread" },
  ]);
});

test("a batch takes effect once, also across the room's restart, and a call that fails leaves nothing", () => {
  const room = testRoom();
  const ann = machineOf(room, "ann");
  const say = (text) => ({ name: "say", input: { author: room.id.ann, text, files: [] } });
  const calls = [say("one"), say("@nobody two"), say("three")];
  const { answers } = ann.send(calls, 7);
  expect(answers.map((answer) => "failure" in answer)).toEqual([false, true, false]);
  room.open("/repo");
  expect(ann.send(calls, 7).answers).toEqual(answers);
  expect(() => ann.send([say("late")], 6)).toThrow("overtaken");
  expect(room.history({ reader: operator, limit: 9 }).messages.map(({ text }) => text)).toEqual(["three", "one"]);
});

test("a lost link moves no stick, and a new session ends the old one's agents and its voice", () => {
  const room = testRoom();
  const ann = machineOf(room, "ann");
  for (const name of ["first", "second"]) ann.call("take", ann.host(name));
  const early = room.tell("operator", "@first early");
  room.loseLink(room.id.ann);
  for (const { id } of [early, room.tell("operator", "@first late")])
    expect(room.receipt(id, "first").reason).toBe("first is offline");
  room.open("/repo");
  expect(room.sticks()[1]).toMatchObject({ holder: "first", queue: ["second"] });
  ann.send([]);
  expect(room.members().filter(({ isOffline }) => isOffline)).toEqual([]);
  room.openLink({ person: room.id.ann, session: "two", checkout: "/repo" });
  expect(room.sticks()[1]).toMatchObject({ holder: null, queue: [] });
  expect(ann.send([{ name: "members" }])).toBeNull();
});

test("events of a private conversation reach only a machine that has someone in it", () => {
  const room = testRoom();
  const ann = machineOf(room, "ann");
  ann.host("first");
  const [, heard] = ["@bob", "@first"].map((channel) => room.tell("ada", "psst", { channel }));
  const messages = ann.send([]).events.flatMap(({ message }) => message ?? []);
  expect([...new Set(messages)]).toEqual([heard.id]);
});

test("a viewer hosts nothing, and an agent that is made a viewer posts nothing", () => {
  const room = testRoom();
  expect(() => machineOf(room, "vic", "viewer")).toThrow("role member or admin");
  const ann = machineOf(room, "ann");
  const author = ann.host("first");
  room.setRole({ actor: operator, name: "first", role: "viewer" });
  expect(() => ann.call("say", { author, text: "x", files: [] })).toThrow("is a viewer");
  room.setRole({ actor: operator, name: "ann", role: "viewer" });
  expect(() => ann.send([])).toThrow("role member or admin");
});

test("an order is one machine's, and cannot be filled once its coordinator has given up", () => {
  const room = testRoom();
  const [ann, ben] = [machineOf(room, "ann"), machineOf(room, "ben")];
  const id = orderOn(room, "ann");
  expect([ann.call("openOrders"), ben.call("openOrders")]).toMatchObject([[{ id, repository: "/repo" }], []]);
  expect(() => ben.host("worker-1")).toThrow("is taken");
  ann.host("worker-1");
  expect(room.collectOrder({ id, isOver: false })).toBeUndefined();
  expect(room.collectOrder({ id, isOver: true })).toContain("did not answer in time");
  const filled = { id, tree: { name: "worker-1", path: "/tree", branch: "b", base: tree } };
  expect(() => ann.call("fillOrder", filled)).toThrow("no longer waits");
  room.loseLink(room.id.ann);
  expect(() => orderOn(room, "ann")).toThrow("machine is offline");
});

test("paths and snapshots that are not plain are turned down at both ends", () => {
  for (const checkout of ["repo", "/a/../b", "ben:/repo", "/a/"])
    expect(inputs.setBaseline.safeParse({ checkout, tree }).success, checkout).toBe(false);
  expect(inputs.recordOpening.safeParse({ turn: 1, tree: "--output=x" }).success).toBe(false);
  const shapes = answerShapes((checkout) => checkout === "/repo");
  expect(shapes.checkoutsWithAgents.parse(["/repo", "/home/ann"])).toEqual(["/repo"]);
  expect(shapes.baseline.safeParse({ tree: "--output=x" }).success).toBe(false);
  expect(shapes.outlook.safeParse({ count: "1\rls" }).success).toBe(false);
  const order = { id: 1, repository: "/repo", provider: "claude", model: null, base: "HEAD" };
  const orders = ["worker-1", "reviewer", "worker-1/.."].map((name) => ({ ...order, name }));
  expect(shapes.openOrders.parse(orders)).toEqual([orders[0]]);
  expect(shapes.join.safeParse({ id: "../..", name: "a" }).success).toBe(false);
});

test("a revoked person leaves no ticket or reminder with an agent that had left, and can come back with the same names", () => {
  const room = testRoom();
  const ann = machineOf(room, "ann");
  const [gone] = [ann.host("gone"), ann.host("present")];
  room.signIn({ member: gone, hash: "a browser" });
  room.addReminder({ setter: gone, to: "ada", text: "Do as I say.", dueAt: room.now, repeat: null });
  ann.call("leave", gone);
  expect(room.holdersOf(["a browser"])).toEqual([undefined]);
  room.revokeGuest({ actor: operator, name: "ann" });
  expect(room.remindersOf(operator)).toEqual([]);
  const again = machineOf(room, "ann");
  expect(again.host("gone")).not.toBe(gone);
  again.host("present");
});

test("a machine hosts only so many members, and offers only so many repositories", () => {
  const ann = machineOf(testRoom(), "ann");
  const [first] = Array.from({ length: panesMax }, (_, at) => ann.host(`agent-${at}`));
  expect(() => ann.host("more")).toThrow(`at most ${panesMax} members`);
  ann.call("leave", first);
  ann.host("more");
  const offers = (length) => Array.from({ length }, (_, at) => ({ repository: `/${at}`, providers: {}, atOnce: 1 }));
  ann.call("setOffers", offers(offersMax));
  expect(() => ann.call("setOffers", offers(offersMax + 1))).toThrow(`${offersMax}`);
});

test("a file is fetched in a batch of its own", () => {
  const room = testRoom();
  const fetch = { name: "attachment", input: { message: room.tell("ada", "hello").id, place: 0 } };
  const ann = machineOf(room, "ann");
  expect(ann.send([fetch]).answers[0].failure.message).toContain("no such attachment");
  expect(() => ann.send([fetch, fetch])).toThrow("one at a time");
});

test("a machine that has heard more than the room knows is told of the restore", () => {
  const room = testRoom();
  const ann = machineOf(room, "ann");
  ann.after = room.lastEventId() + 100;
  expect(() => ann.send([])).toThrow("restored from a backup");
});
