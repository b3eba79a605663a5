// What only the real programs can show about waking: their size limits, their key handling and their errors.
import { describe, expect, test } from "vitest";
import { World } from "../support/world.js";
import { call, newsIn, pressInDialog, RealAgent } from "./real-agent.js";

const cjk = (length, first = 0x4e00) => Array.from({ length }, (_, n) => String.fromCharCode(first + n)).join("");

const clis = [
  // Esc before the model's first word takes Claude Code's prompt back. Codex keeps it in the conversation.
  { name: "claude", afterEsc: "failed" },
  { name: "codex", afterEsc: "delivered" },
] as const;

describe.each(clis)("$name", ({ name, afterEsc }) => {
  async function start() {
    const world = new World();
    const agent = await RealAgent.install(world, name);
    await world.run("up", name, "--detach");
    return { world, agent };
  }

  test("mail that waits at launch finds our tools ready, and long mail reaches the model whole, in one call", async () => {
    const { agent } = await start();
    const log = Array.from({ length: 3000 }, (_, n) => `line ${n} of the log`).join("\n");
    // The last two are round the size that a hook may carry.
    for (const text of [log, cjk(20_000), cjk(7000, 0x6000), "word ".repeat(1480).trim()]) {
      const before = agent.requests.length;
      await agent.receipt(await agent.tell(text), "delivered");
      await agent.is("idle");
      const requests = agent.requests.slice(before);
      expect(requests.length).toBeLessThanOrEqual(2);
      expect(newsIn(requests.at(-1)).includes(text), `${text.length} characters arrive whole`).toBe(true);
    }
    expect(agent.requests[0].tools).toContain("mcp__agentmux__inbox");
  });

  test("keys in the middle of a wake stay in the prompt, alone and unsent, and Esc behind one loses no mail", async () => {
    const { world, agent } = await start();
    await agent.is("idle");
    const [{ pid }] = (await world.json("status")).panes;
    await agent.receipt(await agent.tell("hello"), "delivered");
    await agent.is("idle");
    // Stopped, the CLI gets our line, our backspaces and the keys in one read.
    process.kill(-pid, "SIGSTOP");
    const id = await agent.tell("first words");
    await agent.receipt(id, "typed");
    await agent.type("abc");
    await agent.receipt(id, "queued");
    process.kill(-pid, "SIGCONT");
    await world.paneShows(name, /^[❯›]\sabc[\s\u2800-\u28ff]*$/m);
    expect(agent.requests).toHaveLength(1);

    agent.willThink();
    await agent.type("\x7f\x7f\x7f");
    await agent.reads("first words");
    await agent.type("\x1b");
    await agent.receipt(id, afterEsc);
    await agent.tell("second words");
    const { raw } = await agent.reads("second words");
    expect(JSON.stringify(raw).match(/first words/g)).toHaveLength(1);
    await agent.receipt(id, "delivered");
  });

  test("a holder is asked once to hand off, and at a usage limit its mail is held and the stick can move on", async () => {
    const { world, agent } = await start();
    agent.will(call("stick_take"));
    const goOn = agent.willThink();
    await agent.tell("write");
    await agent.reads("You may edit now");
    await world.run("split", name, "--cmd", world.member("waiter"));
    await (await world.mcp(await world.variablesOf("waiter"))).call("stick_take");
    goOn({ text: "Finished." });
    await agent.reads("You hold the stick and waiter waits for it");
    await agent.is("idle");
    expect(agent.timesRead("You hold the stick and")).toBe(1);

    agent.will({ status: 429, headers: { "x-should-retry": "false" } });
    await agent.tell("one more");
    await agent.is("limit");
    const id = await agent.tell("behind the limit");
    await agent.receipt(id, "queued", "is limited");
    expect(await world.run("attention")).toContain("waiter waits: /stick next");
    expect((await world.json("stick", "next")).holder).toBe("waiter");
    expect(await world.json("wake", name)).toMatchObject({ heldBecause: null });
    await agent.reads("behind the limit");
  });
});

test("Claude Code's trust dialog holds the wake, and the message arrives once after the operator's answer", async () => {
  const world = new World();
  const agent = await RealAgent.install(world, "claude");
  world.write("home/.claude.json", world.read("home/.claude.json").replace('"hasTrustDialogAccepted": true', ""));
  await world.run("up", "claude", "--detach");
  const id = await agent.tell("your task");
  await agent.receipt(id, "queued", "is blocked by a dialog");
  expect((await world.json("attention")).needs).toMatchObject([{ pane: "claude", kind: "dialog" }]);
  await pressInDialog(
    () => world.run("press", "claude", "Down"),
    async () => /❯ .*Yes/.test(await agent.screen()),
  );
  await agent.approve();
  await agent.receipt(id, "delivered");
  expect(agent.timesRead("your task")).toBe(1);
});
