// The pre-tool hook, and a stick that moves on with time.
import { expect, test, vi } from "vitest";
import { operatorId } from "../../src/room/members/members.js";
import { FakeTimeRoom, hour, minute, pass, second } from "../support/fake-time-room.js";

const edit = { tool_name: "Edit", tool_input: { file_path: "src/a.ts" } };

/** Each model stays at work until the test ends its turn. `tries` resolves to the hook's refusal, if any. */
async function team(settings = {}) {
  const room = new FakeTimeRoom(settings);
  const add = async (name) => {
    const one = await room.add(name);
    one.fake.model = () => undefined;
    const tries = async (fields = edit) =>
      (await room.settled(one.fake.hook("PreToolUse", fields))).hookSpecificOutput?.permissionDecisionReason;
    return { ...one, tries, begins: () => room.settled(one.fake.begin("work")) };
  };
  return { room, ada: await add("ada"), bob: await add("bob"), cy: await add("cy") };
}

async function bobWaitsForAda(settings = {}) {
  const all = await team(settings);
  await all.ada.begins();
  await all.ada.tries();
  await all.room.settled(all.room.room.take(all.bob.id));
  return all;
}

test("the first edit takes the stick, and another's is refused with the holder's name, queued and woken", async () => {
  const { room, ada, bob } = await team();
  await ada.begins();
  expect([await ada.tries(), room.holder]).toEqual([undefined, "ada"]);
  expect(await bob.tries()).toMatch(/^ada holds the stick.* src\/a.ts .*queued.*End your turn/);
  void room.room.pass({ member: ada.id, status: "Half done.", next_action: "Finish.", artifacts: [] });
  await pass();
  expect(bob.fake.contexts.join()).toContain("Half done.");
  expect([await bob.tries(), await ada.tries()]).toEqual([undefined, expect.stringContaining("bob holds")]);
});

test("a subagent, and a CLI that the agent started, act as the agent", async () => {
  const { ada, cy } = await bobWaitsForAda();
  await cy.begins();
  for (const origin of [{ agent_id: "explorer" }, { session_id: "child" }]) {
    expect(await ada.tries({ ...edit, ...origin })).toBeUndefined();
    expect(await cy.tries({ ...edit, ...origin })).toContain("ada holds");
  }
});

test("reading and writing outside neither need the stick nor take it", async () => {
  const { room, ada, bob } = await team();
  const uses = [
    { tool_name: "Read", tool_input: edit.tool_input },
    { tool_name: "Write", tool_input: { file_path: "/elsewhere/notes.md" } },
  ];
  for (const use of uses) await bob.tries(use);
  expect(room.holder).toBeNull();
  await ada.tries();
  for (const use of uses) expect(await bob.tries(use)).toBeUndefined();
});

test("an edit waits for its turn's snapshot, and is told to try again before the hook's time is up", async () => {
  const { room, ada } = await team();
  room.turns.opened = () => new Promise((resolve) => setTimeout(resolve, 14 * second));
  const startedAt = Date.now();
  expect(await ada.tries()).toBeUndefined();
  expect(Date.now() - startedAt).toBeGreaterThanOrEqual(14 * second);
  void room.room.rest(ada.id);
  room.turns.opened = () => new Promise((resolve) => setTimeout(resolve, 16 * second));
  expect(await ada.tries()).toContain("Try again");
});

test("an edit is refused if the stick was taken away while it waited for the snapshot", async () => {
  const { room, ada } = await team();
  room.turns.opened = () => room.room.take(operatorId);
  expect(await ada.tries()).toContain("operator holds the stick");
});

test("with warnings an edit out of turn goes through, and its author is told once", async () => {
  const { room, ada, bob } = await team({ enforce: "warn" });
  await ada.tries();
  expect(await bob.tries()).toBeUndefined();
  for (const _ of [1, 2]) await room.settled(bob.fake.hook("PostToolUse", edit));
  expect(bob.fake.contexts).toEqual([expect.stringMatching(/ada holds the stick.* src\/a.ts/)]);
});

test("with enforcement off an edit is neither refused nor takes the stick", async () => {
  const { room, ada, bob } = await team({ enforce: "off" });
  expect([await ada.tries(), room.holder]).toEqual([undefined, null]);
  void room.room.take(ada.id);
  expect(await bob.tries()).toBeUndefined();
});

test("a lone agent hears nothing of the stick, and leaves no timer", async () => {
  const { room, ada } = await team();
  await ada.begins();
  await room.settled(ada.fake.useTool(edit.tool_name, edit.tool_input));
  expect(await room.settled(ada.fake.finish())).toBeUndefined();
  await pass();
  expect([room.holder, room.messages, ada.fake.contexts, vi.getTimerCount()]).toEqual([null, [], [], 0]);
});

test("a holder keeps the stick while it works, and once idle loses it with its last answer as the handoff", async () => {
  const { room, ada, bob } = await bobWaitsForAda();
  await pass(minute);
  expect(vi.getTimerCount()).toBe(0);
  await pass(hour);
  expect(await room.settled(ada.fake.finish("Renamed the parser."))).toContain("bob waits");
  await room.settled(ada.fake.finish("Done."));
  await pass(115 * second);
  expect(room.holder).toBe("ada");
  await pass(10 * second);
  expect(room.holder).toBe("bob");
  expect(bob.fake.contexts.join()).toContain("Automatic handoff. Last answer: Renamed the parser.\n\nDone.");
  expect(ada.fake.prompts).toEqual([]);
});

test("a holder that goes back to work stops the clock", async () => {
  const { room, ada } = await bobWaitsForAda({ stop_guard: false, stick_idle_seconds: 30 });
  expect(await room.settled(ada.fake.finish())).toBeUndefined();
  await pass(25 * second);
  await ada.begins();
  await pass(hour);
  await room.settled(ada.fake.finish());
  await pass(25 * second);
  expect(room.holder).toBe("ada");
  await pass(10 * second);
  expect(room.holder).toBe("bob");
});

test("an idle holder lets the stick go once nobody waits any more", async () => {
  const { room, ada, bob } = await bobWaitsForAda({ stop_guard: false });
  await room.settled(ada.fake.finish());
  await pass();
  expect(room.holder).toBe("ada");
  void room.room.decline({ member: bob.id, reason: "" });
  await pass();
  expect(room.holder).toBeNull();
});

test("an idle time of 0 leaves the stick where it is", async () => {
  const { room, ada } = await bobWaitsForAda({ stop_guard: false, stick_idle_seconds: 0 });
  await room.settled(ada.fake.finish());
  await pass(hour);
  expect(room.holder).toBe("ada");
});

test("a grant held behind a draft moves on after a minute with its handoff, and its addressee is told later", async () => {
  const { room, bob, cy } = await team();
  bob.type("a draft");
  await pass();
  void room.room.pass({ member: operatorId, to: "bob", status: "Ready.", next_action: "Write.", artifacts: [] });
  void room.room.take(cy.id);
  await pass(55 * second);
  expect(room.holder).toBe("bob");
  await pass(10 * second);
  expect([room.holder, cy.fake.contexts.join()]).toEqual(["cy", expect.stringContaining("Next: Write.")]);
  bob.type("\x7f".repeat(7));
  await pass();
  expect(bob.fake.contexts.join()).toContain("The stick moved on");
  expect(bob.fake.contexts.join()).toContain("no longer gives you the stick");
  expect(cy.fake.contexts.join()).not.toContain("expired");
});

test("a blocked holder keeps the stick, and the operator is told who waits", async () => {
  const { room, ada } = await bobWaitsForAda();
  await room.settled(ada.fake.askPermission("make"));
  await pass(hour);
  expect([room.holder, ada.need().text]).toEqual(["ada", expect.stringContaining("bob waits: /stick next")]);
});

test("a waiter at a dialog is passed over", async () => {
  const { room, ada, bob, cy } = await bobWaitsForAda();
  await cy.tries();
  await room.settled(bob.fake.askPermission("make"));
  await pass();
  void room.room.pass({ member: ada.id, status: "Done.", next_action: "Go.", artifacts: [] });
  expect(room.holder).toBe("cy");
});

test.each([
  ["names the dirty files", async () => ["src/a.ts"], '"src/a.ts"'],
  ["hangs", () => new Promise(() => {}), "Check git status"],
  ["fails", () => Promise.reject(new Error("no git")), "Check git status"],
])("a dead holder's successor is woken once, within two seconds, if git %s", async (_, dirtyFiles, told) => {
  const { room, ada, bob } = await bobWaitsForAda();
  room.turns.dirtyFiles = dirtyFiles;
  void room.room.exit({ member: ada.id, code: 1 });
  await pass(2 * second);
  expect(bob.fake.contexts).toEqual([expect.stringContaining(told)]);
});
