import fc from "fast-check";
import { expect, test } from "vitest";
import { openTasksMax } from "../../src/shared/limits.js";
import { Refusal } from "../../src/shared/refusal.js";
import { testRoom, urgencies } from "./test-room.js";

function boardRoom() {
  const room = testRoom();
  const as = (name) => ({
    add: (title, more = {}) => room.addTask({ actor: room.id[name], title, ...more }),
    claim: (task, more = {}) => room.claimTask({ actor: room.id[name], task, ...more }),
    assign: (task, owner) => room.assignTask({ actor: room.id[name], task, owner }),
    move: (task, state, result) => room.moveTask({ actor: room.id[name], task, state, result }),
    edit: (task, more) => room.editTask({ actor: room.id[name], task, ...more }),
    vote: (task, vote, reason) => room.voteOnTask({ actor: room.id[name], task, vote, reason }),
  });
  const latest = () => room.history({ limit: 1 }).messages[0];
  const listed = (query) => room.listTasks({ limit: 50, ...query }).tasks.map(({ id }) => id);
  return { room, latest, listed, operator: as("operator"), ada: as("ada"), bob: as("bob"), cy: as("cy") };
}

test("an assigned task wakes its owner with its criteria, and its result wakes its creator, all in one thread", () => {
  const { room, ada, bob, latest } = boardRoom();
  const { id, thread } = ada.add("Fix \x1b[31mlogin", {
    owner: "@Bob",
    criteria: ["tests pass"],
    details: "See auth.ts",
  });
  expect(urgencies(latest())).toEqual({ bob: "wake" });
  expect(room.read("bob")[0].text).toMatch(/^T1 assigned to bob: Fix login\nSee auth.ts\nDone when:\n- tests pass\n/);
  expect(bob.claim("t1")).toMatchObject({ id, state: "doing", owner: "bob" });
  expect(room.ahead("ada").waking).toBe(0);
  expect(() => bob.move("1", "done")).toThrow("with --result");
  expect(bob.move("#1", "done", "Fixed")).toMatchObject({ state: "done", result: "Fixed" });
  expect(urgencies(latest())).toEqual({ ada: "wake" });
  expect(room.history({ thread, limit: 10 }).messages.map(({ from }) => from)).toEqual(["bob", "bob", "ada"]);
});

test("of two who claim a task one gets it, and a claim with no id takes one's own first", () => {
  const { room, operator, ada, bob, cy } = boardRoom();
  operator.add("first");
  operator.add("second", { needs: ["T1"] });
  operator.add("third");
  operator.add("fourth", { owner: "bob" });
  expect(ada.claim("T1")).toEqual(ada.claim("T1"));
  expect(() => bob.claim("T1")).toThrow("ada has T1 already");
  expect(() => bob.claim("T2")).toThrow("T2 is blocked by T1");
  expect([bob.claim().id, bob.claim().id]).toEqual([4, 3]);
  expect(() => cy.claim()).toThrow("No task is ready");
  room.leave(room.id.ada);
  expect(cy.claim("T1").owner).toBe("cy");
});

test("the owner of a blocked task is woken when the last dependency ends, with their results", () => {
  const { room, operator, ada } = boardRoom();
  for (const title of ["schema", "spike", "docs"]) operator.add(title);
  operator.add("ship", { owner: "bob", needs: ["T1,T2", "T3"] });
  ada.move("T1", "done", "table users");
  operator.edit("T4", { dropNeeds: ["T3"] });
  expect(room.ahead("bob").waking).toBe(0);
  operator.move("T2", "cancelled");
  expect(room.ahead("bob").waking).toBe(1);
  const { text } = room.read("bob").find(({ urgency }) => urgency === "wake");
  expect(text).toContain("T4 unblocked: ship\nT1 is done: table users\nT2 is cancelled.");
  operator.move("T1", "todo");
  expect(room.taskNamed("T4").blockedBy).toEqual([1]);
  operator.edit("T4", { dropNeeds: ["T1"] });
  expect(room.ahead("bob").waking).toBe(1);
});

test("an owner who frees its own task is woken for it, unless it has claimed it by then", () => {
  const { room, operator, ada } = boardRoom();
  operator.add("one");
  operator.add("two", { owner: "ada", needs: ["T1"] });
  ada.move("T1", "done", "ok");
  expect(room.ahead("ada").waking).toBe(1);
  ada.claim("T2");
  expect(room.ahead("ada").waking).toBe(0);
});

test("a cycle is refused with its way round, and the rest of that edit is not kept", () => {
  const { room, ada } = boardRoom();
  ada.add("a");
  ada.add("b", { needs: ["T1"] });
  ada.add("c", { needs: ["T2"] });
  expect(() => ada.edit("T1", { title: "new", needs: ["T3"] })).toThrow("cycle of dependencies: T1 → T3 → T2 → T1.");
  expect(() => ada.edit("T1", { needs: ["T1"] })).toThrow("T1 → T1");
  expect(room.taskNamed("T1")).toMatchObject({ title: "a", needs: [] });
});

test("only the owner, the creator and the operator change a task that is taken, and its owner hears at once", () => {
  const { operator, ada, bob, cy, latest } = boardRoom();
  ada.add("a");
  bob.claim("T1");
  for (const act of [
    () => cy.assign("T1", "cy"),
    () => cy.move("T1", "done", "x"),
    () => cy.edit("T1", { title: "x" }),
  ]) {
    expect(act).toThrow("T1 belongs to bob");
  }
  bob.move("T1", "review", "please look");
  expect(urgencies(latest())).toEqual({ ada: "wake" });
  expect(ada.move("T1", "doing", "no tests")).toMatchObject({ owner: "bob", result: null });
  expect([latest().text, urgencies(latest())]).toEqual(["T1 sent back: a\nno tests", { bob: "wake" }]);
  expect(operator.assign("T1", "cy")).toMatchObject({ owner: "cy", state: "todo" });
  expect(urgencies(latest())).toEqual({ bob: "steer", cy: "wake" });
});

test("a proposal takes one vote from each, and its proposer may accept it only with the others behind it", () => {
  const { room, operator, ada, bob, cy, latest } = boardRoom();
  ada.add("rewrite", { isProposal: true });
  expect(urgencies(latest())).toEqual({ operator: "quiet", bob: "quiet", cy: "quiet" });
  expect(() => bob.claim("T1")).toThrow("only proposed");
  ada.vote("T1", "up");
  bob.vote("T1", "up");
  expect(bob.vote("T1", "down", "too large").votes).toEqual({ up: ["ada"], down: ["bob"] });
  expect(room.ahead("ada").waking).toBe(0);
  cy.vote("T1", "up");
  expect(room.ahead("ada").waking).toBe(1);
  expect(() => ada.move("T1", "todo")).toThrow("needs more votes");
  ada.move("T1", "cancelled");
  expect(() => ada.move("T1", "todo")).toThrow("needs more votes");
  expect(() => bob.vote("T1", "up")).toThrow("only a proposal takes votes");
  expect(operator.move("T1", "todo").state).toBe("todo");

  ada.add("tidy", { isProposal: true });
  bob.vote("T2", "up");
  expect(() => bob.move("T2", "todo")).toThrow("T2 belongs to ada");
  expect(ada.move("T2", "todo").state).toBe("todo");
});

test("agents who pass a task back and forth are held by the brake", () => {
  const board = boardRoom();
  const { room } = board;
  board.ada.add("hot potato", { owner: "bob" });
  const brakes = ["bob", "ada", "bob", "ada", "bob"].map((name) => {
    const next = name === "ada" ? "bob" : "ada";
    room.read(name);
    board[name].assign("T1", next);
    return room.ahead(next).brake;
  });
  expect(brakes).toEqual([null, null, null, null, "chain"]);
});

test("lists filter and page, and what is unknown is named with the nearest match", () => {
  const { room, operator, ada, listed } = boardRoom();
  operator.add("Write the manual", { board: "Docs", owner: "ada" });
  operator.add("b", { needs: ["1"] });
  operator.add("c");
  ada.move("T3", "done", "ok");
  expect([listed(), listed({ state: "all" }), listed({ state: "done" })]).toEqual([[1, 2], [1, 2, 3], [3]]);
  expect([listed({ state: "ready" }), listed({ state: "blocked" })]).toEqual([[1], [2]]);
  expect([listed({ board: "DOCS" }), listed({ owner: "ada" }), listed({ owner: "bob" })]).toEqual([[1], [1], []]);
  expect(listed({ cursor: room.listTasks({ limit: 1 }).next })).toEqual([2]);
  expect(room.openTasksOf(room.id.ada).map(({ id }) => id)).toEqual([1]);
  expect(room.boards()).toEqual([
    { name: "main", counts: { todo: 1, done: 1 } },
    { name: "docs", counts: { todo: 1 } },
  ]);
  expect(() => listed({ board: "dcos" })).toThrow('no board "dcos". Did you mean docs?');
  expect(() => listed({ owner: "aad" })).toThrow("Did you mean ada?");
  expect(() => listed({ cursor: "x" })).toThrow('"x" is no cursor');
  expect(() => room.taskNamed("T30")).toThrow('no task "T30". Did you mean T3, "c"?');
  expect(() => room.taskNamed("MANUAL")).toThrow("Did you mean T1");
  expect(() => operator.add(" \x07")).toThrow("title is empty");
  expect(() => operator.add("d", { needs: ["T9"] })).toThrow('no task "T9". Did you mean T3');
  expect(operator.add("d").id).toBe(4);
});

test("a room takes so many open tasks and no more", () => {
  const { operator } = boardRoom();
  for (let count = 0; count < openTasksMax; count++) operator.add("x");
  expect(() => operator.add("x")).toThrow(`at most ${openTasksMax} open tasks`);
  operator.move("T1", "done");
  operator.add("x");
  expect(() => operator.move("T1", "todo")).toThrow("open tasks");
});

test("whatever members do, no cycle forms, work has an owner, and a refusal changes nothing", () => {
  const [name, task] = [fc.constantFrom("operator", "ada", "bob"), fc.constantFrom("1", "2", "3", "4")];
  const act = fc.oneof(
    fc.tuple(fc.constant("claim"), task),
    fc.tuple(fc.constant("assign"), task, fc.option(name, { nil: undefined })),
    fc.tuple(
      fc.constant("move"),
      task,
      fc.constantFrom("todo", "doing", "review", "done", "cancelled"),
      fc.constant("r"),
    ),
    fc.tuple(fc.constant("edit"), task, fc.record({ needs: fc.array(task, { maxLength: 2 }) })),
  );
  const holds = (steps) => {
    const board = boardRoom();
    const all = () => board.room.listTasks({ state: "all", limit: 9 }).tasks;
    for (const title of "abcd") board.ada.add(title, { isProposal: title === "d" });
    for (const [actor, [verb, ...input]] of steps) {
      const before = all();
      try {
        board[actor][verb](...input);
      } catch (error) {
        expect(error).toBeInstanceOf(Refusal);
        expect(all()).toEqual(before);
      }
      const tasks = all();
      const depth = (id, steps) =>
        steps > 4 ? steps : Math.max(steps, ...tasks[id - 1].needs.map((next) => depth(next, steps + 1)));
      expect(tasks.filter(({ id }) => depth(id, 0) > 3)).toEqual([]);
      expect(tasks.filter(({ state, owner }) => ["doing", "review"].includes(state) && !owner)).toEqual([]);
    }
    board.room.store.close();
  };
  fc.assert(fc.property(fc.array(fc.tuple(name, act), { minLength: 20, maxLength: 40 }), holds), {
    seed: 7,
    numRuns: 30,
  });
});
