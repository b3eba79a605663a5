import { describe, expect, test } from "vitest";
import { messageBytesMax } from "../../src/shared/limits.js";
import { testRoom, urgencies } from "./test-room.js";

const everyAgent = (urgency) => ({ ada: urgency, bob: urgency, cy: urgency });

describe("whom the operator's message reaches", () => {
  test.each([
    ["plain text", everyAgent("wake")],
    ["@ada go", { ada: "wake" }],
    ["@ADA, @Bob: go", { ada: "wake", bob: "wake" }],
    ["ask @bob.", { bob: "wake" }],
    ["(@bob) and @cy's test", { bob: "wake", cy: "wake" }],
    ["请@ada 看看", { ada: "wake" }],
    ["@everyone go", everyAgent("wake")],
    ["!@ada stop, @bob go on", { ada: "steer", bob: "wake" }],
    ["!@everyone stop", everyAgent("steer")],
    ["@ada see `@bob`", { ada: "wake" }],
    ["@ada see ``a ` @bob``", { ada: "wake" }],
    ["@ada see\n```\n@bob\n```\nand @cy", { ada: "wake", cy: "wake" }],
    ["@ada see\n```\n@bob, never closed", { ada: "wake" }],
    ["@ada install @bob/core", { ada: "wake" }],
    ["@ada open @bob.ts and src/@cy", { ada: "wake" }],
    ["@ada write to me@bob", { ada: "wake" }],
    ["@ada this is \\@bob", { ada: "wake" }],
    ["@ada use @override here", { ada: "wake" }],
    ["@types/node is old", everyAgent("wake")],
    ["use @adam here", everyAgent("wake")],
  ])("%j", (text, expected) => {
    expect(urgencies(testRoom().tell("operator", text))).toEqual(expected);
  });
});

test("an agent wakes only those it names, and its plain text reaches the others quietly", () => {
  const room = testRoom();
  expect(urgencies(room.tell("ada", "progress"))).toEqual({ operator: "quiet", bob: "quiet", cy: "quiet" });
  expect(urgencies(room.tell("ada", "@bob look"))).toEqual({ bob: "wake" });
  expect(urgencies(room.tell("ada", "@everyone look"))).toEqual({ operator: "wake", bob: "wake", cy: "wake" });
});

test("a quiet message wakes nobody, even when it steers", () => {
  const room = testRoom();
  expect(urgencies(room.tell("operator", "!@ada later", { quiet: true }))).toEqual({ ada: "quiet" });
  expect(room.ahead("ada")).toMatchObject({ count: 1, waking: 0 });
});

test("given recipients turn the text's mentions into plain text, as for a paste", () => {
  const room = testRoom();
  expect(urgencies(room.tell("operator", "@nobody @bob", { to: ["@Ada", "!cy"] }))).toEqual({
    ada: "wake",
    cy: "steer",
  });
  expect(() => room.tell("operator", "hi", { to: ["bib"] })).toThrow("Did you mean @bob?");
});

test.each(["@adq go", "@bob @adq go", "  @bob, !@adq go"])("an unknown name that opens %j is refused", (text) => {
  const room = testRoom();
  expect(() => room.tell("operator", text)).toThrow("Nobody here is called @adq. Did you mean @ada?");
  expect(room.history({ limit: 5 }).messages).toEqual([]);
});

test("a reply wakes the author of the message that it answers", () => {
  const room = testRoom();
  const { id } = room.tell("ada", "which port?");
  const reply = room.tell("bob", "8080", { replyTo: id });
  expect([reply.replyTo, urgencies(reply)]).toEqual([id, { ada: "wake" }]);
  expect(() => room.tell("bob", "x", { replyTo: 99 })).toThrow("There is no message 99");
});

test("a reply to oneself, to a notice or to someone who left goes to the room", () => {
  const room = testRoom();
  const own = room.tell("ada", "starting").id;
  const gone = room.tell("cy", "bye").id;
  room.leave(room.id.cy);
  room.remind({ member: room.id.ada, text: "go on" });
  for (const replyTo of [own, gone, room.read("ada").at(-1).id]) {
    expect(urgencies(room.tell("ada", "done", { replyTo }))).toEqual({ operator: "quiet", bob: "quiet" });
  }
});

test("an answer posted for an agent wakes one who asked it by name, and not one who asked everyone", () => {
  const room = testRoom();
  const answerTo = ({ id }) => {
    room.postAnswer({ author: room.id.bob, text: "@cy knows", to: [id] });
    return room.history({ limit: 1 }).messages[0];
  };
  expect(urgencies(answerTo(room.tell("ada", "@bob why?")))).toEqual({ ada: "wake" });
  expect(answerTo(room.tell("ada", "@everyone why?"))).toMatchObject({ kind: "answer", receipts: [] });
});

test("an answer that is blank is not posted, and one that is too long is cut", () => {
  const room = testRoom();
  const to = [room.tell("operator", "@ada go").id];
  room.postAnswer({ author: room.id.ada, text: " \n", to });
  room.postAnswer({ author: room.id.ada, text: "語".repeat(30_000), to });
  const { messages } = room.history({ limit: 5 });
  expect(messages).toHaveLength(2);
  expect(messages[0].text).toMatch(/語\n\[cut short\]$/);
  expect(Buffer.byteLength(messages[0].text)).toBeLessThanOrEqual(messageBytesMax);
});

test("the size limit counts bytes, and a message at the limit is kept whole", () => {
  const room = testRoom();
  const largest = "é".repeat(messageBytesMax / 2);
  expect(room.tell("operator", largest).text).toBe(largest);
  expect(() => room.tell("operator", `${largest}!`)).toThrow("the limit is 64 KB");
});

test("nothing that a terminal acts on is stored, and a message of nothing else is refused", () => {
  const room = testRoom();
  const { text } = room.tell("ada", "a\x1b[2Jb\x1b]52;c;eA==\x07c\u009b31md\u0090\x7f\x00e\r\nf\tg");
  expect(text).toBe("abcde\nf\tg");
  expect(() => room.tell("ada", "\x1b[0m ")).toThrow("The message is empty");
});

test("history comes newest first in pages, which a new message does not shift", () => {
  const room = testRoom();
  for (const text of ["1", "2", "3", "4"]) room.tell("ada", text);
  const first = room.history({ limit: 2 });
  room.tell("ada", "5");
  const second = room.history({ limit: 2, cursor: first.next });
  expect([...first.messages, ...second.messages].map(({ text }) => text)).toEqual(["4", "3", "2", "1"]);
  expect(second.next).toBeNull();
  expect(first.messages[0].at).toBe("2026-01-01T00:00:00.000Z");
  expect(() => room.history({ limit: 2, cursor: "abc" })).toThrow("is no cursor");
});

test("a search ignores case in any script, and takes wildcards as text", () => {
  const room = testRoom();
  for (const text of ["Fix 100% of it", "ÉCHEC du test", "Ошибка", "a_b"]) room.tell("ada", text);
  const found = (query) => room.history({ limit: 9, query }).messages.map(({ text }) => text);
  expect(["FIX", "échec", "ошибка", "%", "_"].map(found)).toEqual([
    ["Fix 100% of it"],
    ["ÉCHEC du test"],
    ["Ошибка"],
    ["Fix 100% of it"],
    ["a_b"],
  ]);
});

test("only the general channel exists", () => {
  const room = testRoom();
  expect(room.tell("ada", "hi", { channel: "#General" }).channel).toBe("general");
  expect(() => room.tell("ada", "hi", { channel: "ops" })).toThrow('There is no channel "ops"');
});

test("the event log holds no message text, and the timeline resumes after an event's id", () => {
  const room = testRoom();
  room.tell("ada", "first secret");
  const after = room.events.at(-1).id;
  room.read("bob");
  room.tell("bob", "second secret");
  expect(JSON.stringify(room.store.all("SELECT * FROM events"))).not.toContain("secret");
  expect(room.timeline({ after, limit: 9 })).toMatchObject([{ name: "bob", message: { text: "second secret" } }]);
});
