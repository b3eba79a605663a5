import fc from "fast-check";
import { expect, test } from "vitest";
import { claude } from "../../providers/claude/index.js";
import { pagesOf } from "../../src/agents/pages.js";
import { envelope } from "../../src/shared/texts/envelope.js";
import { FakeTimeRoom, pass } from "../support/fake-time-room.js";

test("pages hold every character once, in order, and stay within what the CLIs pass on", () => {
  const run = fc.tuple(fc.constantFrom("a", "\n", "line\n", "字", "😀"), fc.integer({ min: 1, max: 6000 }));
  const text = fc
    .array(run, { minLength: 1, maxLength: 3 })
    .map((runs) => runs.map(([unit, count]) => unit.repeat(count)).join(""));
  const property = fc.property(fc.array(text, { minLength: 1, maxLength: 4 }), (texts) => {
    const pages = pagesOf(texts.map((text, id) => ({ id, text, from: "ann", channel: "general", urgency: "wake" })));
    const joined = texts.map((_, id) =>
      pages
        .flat()
        .flatMap((part) => (part.id === id ? part.text : []))
        .join(""),
    );
    expect(joined).toEqual(texts);
    for (const sent of pages.map((page) => envelope(page, 1))) {
      expect(sent.isWellFormed() && Buffer.byteLength(sent) < 14_000 && sent.split("\n").length < 1000).toBe(true);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 50 });
});

test("a message in parts is delivered only after its last, and offered again if the turn ends before", async () => {
  const room = new FakeTimeRoom();
  const { agent, fake } = await room.add("claude", undefined, { ...claude, inboxPage: undefined });
  const readPage = async () => {
    const { text } = await room.settled(agent.inbox(new AbortController().signal));
    await room.settled(fake.useTool("mcp__agentmux__inbox"));
    return text;
  };
  fake.model = () => undefined;
  const receipt = room.say(`@claude ${"word ".repeat(3000)}`);
  await pass();
  expect(await readPage()).toMatch(/^<message [^>]*role="operator" part="1\/2">.*Call inbox now/s);
  expect(receipt().state).toBe("typed");
  await room.settled(fake.finish());
  await pass();
  expect(fake.prompts).toHaveLength(2);
  expect(await readPage()).toContain('repeat part="1/2"');
  expect(await readPage()).not.toContain("Call inbox");
  expect(receipt().state).toBe("delivered");
});
