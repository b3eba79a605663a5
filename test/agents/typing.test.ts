// The first promise: we type only into an empty, idle prompt, and never touch a human's text.
import { expect, test } from "vitest";
import { permissionDialog, unknownMenu } from "../support/fake-claude.js";
import { FakeTimeRoom, minute, pass, second } from "../support/fake-time-room.js";

const line = "[agentmux] 1 new message";

test("a draft holds the wake however old it is, and the message follows it as a turn of its own", async () => {
  const room = new FakeTimeRoom();
  const { fake, type } = await room.add();
  type("merge only after");
  await pass(minute);
  const receipt = room.say("@claude news");
  await pass(minute);
  expect(fake.input).toBe("merge only after");
  expect(receipt()).toMatchObject({ state: "queued", reason: "claude has a draft" });
  type("\r");
  await pass();
  expect(fake.prompts).toEqual(["merge only after", line]);
  expect(receipt().state).toBe("delivered");
});

test("a key that is not on the screen yet holds the wake", async () => {
  const room = new FakeTimeRoom();
  const { fake, type } = await room.add();
  fake.lagMs = 500;
  type("a");
  room.say("@claude news");
  await pass();
  expect(fake.input).toBe("a");
});

test.each([
  { lagMs: 40, pasteGuardMs: 0 },
  { lagMs: 400, pasteGuardMs: 0 },
  { lagMs: 40, pasteGuardMs: 120 },
])("keys at any moment of a wake end up in the box, in order and unsent: %o", async (habits) => {
  const room = new FakeTimeRoom();
  const { fake, type } = await room.add();
  Object.assign(fake, habits);
  for (let offset = 0; offset < 100; offset++) {
    const receipt = room.say("@claude news");
    await pass(offset * 9);
    for (const key of "abc") {
      type(key);
      await pass(offset);
    }
    await pass(15 * second);
    expect(fake.box, `at offset ${offset}`).toBe("abc");
    type("\x7f\x7f\x7f");
    await pass(15 * second);
    expect(receipt().state).toBe("delivered");
  }
  expect(fake.prompts.map((prompt) => prompt.trim())).toEqual(Array(100).fill(line));
});

test("keys wait no more than 300 ms for a wake that is stuck", async () => {
  const room = new FakeTimeRoom();
  const { fake, type } = await room.add();
  fake.stopReading();
  room.say("@claude news");
  await pass(second);
  type("abc");
  await pass(299);
  expect(fake.input).not.toContain("abc");
  await pass(1);
  expect(fake.input).toMatch(/abc$/);
});

test("a draft that shows up only after our line was typed keeps its text and is not submitted", async () => {
  const room = new FakeTimeRoom();
  const { fake, type } = await room.add();
  fake.stopReading();
  type("slow words");
  room.say("@claude news");
  await pass(3 * second);
  fake.readOn();
  await pass(100);
  expect([fake.box, fake.prompts]).toEqual(["slow words", []]);
});

test("no backspace goes into a human's text when our line was dropped", async () => {
  const room = new FakeTimeRoom();
  const { fake } = await room.add();
  fake.stopReading();
  room.say("@claude news");
  await pass(second);
  fake.box = "restored draft";
  fake.show();
  await pass(minute);
  expect(fake.input).not.toMatch(/[\x7f\r]/);
});

test("a dialog gets no byte", async () => {
  const room = new FakeTimeRoom();
  const { fake } = await room.add();
  fake.show(permissionDialog);
  const receipt = room.say("@claude news");
  await pass(minute);
  expect(fake.input).toBe("");
  expect(receipt()).toMatchObject({ state: "queued", reason: "claude is blocked by a dialog" });
});

test("a dialog that opens just after the wake text gets no Enter, and the message follows once it is gone", async () => {
  const room = new FakeTimeRoom();
  const { fake } = await room.add();
  fake.stopReading();
  const receipt = room.say("@claude news");
  await pass(second);
  fake.box = line;
  fake.show(permissionDialog);
  fake.readOn();
  await pass(minute);
  expect(fake.input).toBe(`\x1b[200~${line}\x1b[201~`);
  expect(receipt().state).toBe("queued");
  fake.show();
  await pass();
  expect([fake.box, fake.prompts.length, receipt().state]).toEqual(["", 1, "delivered"]);
});

test("our line does not stay in the box of a turn that started by itself", async () => {
  const room = new FakeTimeRoom();
  const { fake, type } = await room.add();
  fake.model = () => undefined;
  fake.lagMs = 100;
  room.say("@claude news");
  await pass(50);
  void fake.begin("a background task has finished");
  await pass();
  type("abc");
  await pass();
  expect([fake.box, fake.prompts]).toEqual(["abc", []]);
});

test("ghost text is no draft and is never submitted, but the same words typed are one", async () => {
  const room = new FakeTimeRoom();
  const { fake, type } = await room.add();
  fake.suggest("delete the cluster");
  room.say("@claude news");
  await pass();
  type("delete the cluster");
  const receipt = room.say("@claude more news");
  await pass();
  expect(fake.prompts).toEqual([line]);
  expect(receipt().reason).toBe("claude has a draft");
});

test("a CLI that takes a quick Enter for a line break gets 50 messages as 50 submissions", async () => {
  const room = new FakeTimeRoom();
  const { fake } = await room.add();
  fake.pasteGuardMs = 120;
  for (let count = 0; count < 50; count++) {
    room.say(`@claude message ${count}`);
    await pass();
  }
  expect([fake.prompts.length, fake.contexts.length, fake.box]).toEqual([50, 50, ""]);
});

test("Enter waits until the text is drawn, and nothing is delivered before", async () => {
  const room = new FakeTimeRoom();
  const { fake } = await room.add();
  fake.stopReading();
  const receipt = room.say("@claude news");
  await pass(3 * second);
  expect(fake.input).toBe(`\x1b[200~${line}\x1b[201~`);
  expect(receipt().state).toBe("typed");
  fake.readOn();
  await pass(minute);
  expect([fake.prompts, receipt().state]).toEqual([[line], "delivered"]);
});

test("a menu that no rule knows is never idle, gets nothing, and needs the operator once mail waits", async () => {
  const room = new FakeTimeRoom();
  const { agent, fake, need } = await room.add();
  fake.show(unknownMenu);
  const receipt = room.say("@claude news");
  await pass(2000);
  expect(need(), "while it may be a redraw").toBeUndefined();
  await pass(10 * minute);
  expect([agent.verdict.state, fake.input]).toEqual(["unknown", ""]);
  expect(receipt().reason).toBe("claude shows an unknown screen");
  expect(need()).toMatchObject({ kind: "unknown", text: expect.stringContaining("/wake claude") });
});

test("the operator's wake goes into an unknown screen, and is submitted only if the line shows there", async () => {
  const room = new FakeTimeRoom();
  const { agent, fake } = await room.add();
  fake.show([line, ...unknownMenu]);
  room.say("@claude news");
  expect(await room.settled(agent.waker.wakeNow())).toBe("did not show the line in a prompt");
  expect(fake.input).not.toMatch(/[\x7f\r]/);

  const waking = agent.waker.wakeNow();
  await pass(second);
  fake.show(["A prompt of a new design", `>> ${line}: call inbox`]);
  expect(await room.settled(waking)).toBeUndefined();
  await pass(minute);
  expect(fake.choices).toBe(1);
});

test.each([
  { reason: "has a draft", cause: ({ type }) => type("mine") },
  { reason: "is blocked by a dialog", cause: ({ fake }) => fake.show(permissionDialog) },
])("the operator's wake does not go to an agent that $reason", async ({ reason, cause }) => {
  const room = new FakeTimeRoom();
  const claude = await room.add();
  cause(claude);
  room.say("@claude news");
  expect(await room.settled(claude.agent.waker.wakeNow())).toBe(reason);
  expect(claude.fake.input).not.toContain("[agentmux]");
});

test("a turn that prints nothing for ten minutes is still a turn, and keeps its stick", async () => {
  const room = new FakeTimeRoom();
  const { agent, fake, id } = await room.add();
  void room.room.take(id);
  fake.report("working");
  room.say("@claude news");
  await pass(10 * minute);
  expect([agent.verdict.state, fake.input, room.holder]).toEqual(["working", "", "claude"]);
});

test.each([true, false])("a turn that ends with no hook, however short, is over (reports: %s)", async (hasReports) => {
  const room = new FakeTimeRoom();
  const { fake } = await room.add("claude", (fake) => Object.assign(fake, { hasReports }).start());
  await room.settled(fake.hook("UserPromptSubmit", { prompt: "work" }));
  fake.show(["✻ Thinking…", "─".repeat(38), "❯ \x1b7", "─".repeat(38), "\x1b8"]);
  fake.show();
  fake.rest();
  const receipt = room.say("@claude news");
  await pass();
  expect(receipt().state).toBe("delivered");
});

test("a CLI that is still connecting to MCP is woken once it has the tools", async () => {
  const room = new FakeTimeRoom();
  const { agent, fake } = await room.add("claude", () => {});
  const receipt = room.say("@claude news");
  agent.waker.sawMcpRequest("initialize");
  fake.start();
  await pass(3 * second);
  expect([fake.input, receipt().reason]).toEqual(["", "claude is connecting to the room"]);
  agent.waker.sawMcpRequest("tools/list");
  await pass(second);
  expect(receipt().state).toBe("delivered");
});

test("nothing is written after the CLI has gone in the middle of a wake", async () => {
  const room = new FakeTimeRoom();
  const { agent, fake, type } = await room.add();
  fake.stopReading();
  room.say("@claude news");
  await pass(second);
  type("meant for the CLI\r");
  agent.close();
  fake.readOn();
  await pass(minute);
  expect(fake.input).toBe(`\x1b[200~${line}\x1b[201~`);
});
