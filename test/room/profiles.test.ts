import { expect, test } from "vitest";
import { notes, testRoom, urgencies } from "./test-room.js";

test("@tag reaches all who have it, and an unknown one is named with the nearest", () => {
  const room = testRoom();
  const set = (actor, change) => room.setProfile({ actor: room.id[actor], ...change });
  set("ada", { tag: ["@Backend, db"] });
  set("operator", { member: "bob", tag: ["backend"] });
  expect(urgencies(room.tell("cy", "hello !@backend"))).toEqual({ ada: "steer", bob: "steer" });
  expect(urgencies(room.tell("ada", "@backend hello"))).toEqual({ bob: "wake" });
  expect(set("ada", { untag: ["backend"] }).tags).toEqual(["db"]);
  expect(urgencies(room.tell("cy", "@backend hello"))).toEqual({ bob: "wake" });
  expect(() => room.tell("cy", "@backnd hello")).toThrow("Did you mean @backend?");
  expect(() => set("ada", { tag: ["bob"] })).toThrow("@bob is a member");
  expect(() => set("ada", { tag: ["everyone"] })).toThrow("reserved");
  expect(() => set("ada", { member: "bob", description: "slow" })).toThrow("Only bob or the operator");
});

test("a member's current task is the one that it claimed, until it says otherwise", () => {
  const room = testRoom();
  const actor = room.id.ada;
  room.addTask({ actor, title: "Fix login" });
  room.setProfile({ actor, description: "Knows\nSQL", task: "reading" });
  room.claimTask({ actor });
  expect(room.profileOf(actor)).toMatchObject({ description: "Knows SQL", task: "T1 Fix login" });
  expect(room.setProfile({ actor, task: "waiting for CI" })).toMatchObject({
    description: "Knows SQL",
    task: "waiting for CI",
  });
  expect(room.setProfile({ actor, task: "", description: "" })).toMatchObject({
    description: null,
    task: "T1 Fix login",
  });
});

test("the delivery figures follow the receipts, also when one is taken back", () => {
  const room = testRoom();
  const member = room.id.ada;
  const [first, second] = ["1", "2", "3"].map((text) => room.tell("operator", `@ada ${text}`).id);
  room.countWake(member);
  room.read("ada");
  room.ack({ member, id: first });
  room.ack({ member, id: first });
  room.takeBack({ member, messages: [second], reason: "interrupted" });
  room.tell("operator", "@ada 4");
  expect(room.deliveryFigures(member)).toEqual({ delivered: 2, acked: 1, waiting: 1, failed: 1, wakesInLastHour: 1 });
});

test("a removed member's messages stay, and its tasks, reminders, capabilities and tags go", () => {
  const room = testRoom();
  const actor = room.id.ada;
  const { id } = room.tell("ada", "my words");
  room.addTask({ actor, title: "a", owner: "ada" });
  room.addReminder({ setter: actor, to: "bob", text: "x", dueAt: room.now + 1, repeat: null });
  room.addCapability({ owner: actor, name: "lint", description: "x", schema: {} });
  room.setProfile({ actor, tag: ["db"] });
  room.removeMember(actor);
  expect(room.members().map(({ name }) => name)).toEqual(["operator", "bob", "cy"]);
  expect(room.messageWithId(id)).toMatchObject({ from: "ada", text: "my words" });
  expect(room.taskNamed("T1")).toMatchObject({ state: "todo", owner: null });
  expect([room.nextDueAt(), room.capabilities(), room.profileOf(actor).tags]).toEqual([null, [], []]);
  expect(() => room.removeMember(room.id.operator)).toThrow("cannot be removed");
});

test("an offline member keeps its mail and its place in the queue, and the stick passes it over", () => {
  const room = testRoom();
  const member = room.enter("ide", "outside");
  for (const name of ["ada", "ide", "bob"]) room.take(room.id[name]);
  room.setOffline({ member, isOffline: true });
  room.tell("ada", "@ide hello");
  room.pass({ member: room.id.ada, ...notes });
  expect([room.profileOf(member).presence, room.stick()]).toMatchObject(["offline", { holder: "bob", queue: ["ide"] }]);
  room.setOffline({ member, isOffline: false });
  expect([room.profileOf(member).presence, room.read("ide")[0].text]).toEqual(["here", "@ide hello"]);
});
