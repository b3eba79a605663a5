import { expect, test } from "vitest";
import { until } from "../support/until.js";
import { World } from "../support/world.js";
import { call, newsIn, RealAgent } from "./real-agent.js";

test("Claude Code and Codex read the files of direct messages and answer in private", async () => {
  const world = new World();
  const claude = await RealAgent.install(world, "claude");
  const codex = await RealAgent.install(world, "codex");
  await world.run("up", "--detach", "claude", "codex");
  await Promise.all([claude.is("idle"), codex.is("idle")]);
  const attachedPath = async (agent) => /is at (\S+)<\/attachment>/.exec(newsIn(await agent.reads("</attachment>")))[1];
  const lastIn = async (channel, from) => {
    const { messages } = await world.json("history", "--channel", channel);
    return messages.find((message) => message.from === from);
  };
  world.write("repo/cause.txt", "the zebra did it");

  // The file lies outside the checkout, so Claude Code asks first.
  const claudeDoes = claude.willThink();
  claude.will(call("command", { line: "dm codex --attach cause.txt is it so?" }), { text: "I asked about the zebra." });
  const codexDoes = codex.willThink();
  codex.will({ text: "The zebra it is." });
  await world.run("dm", "claude", "--attach", world.write("build.log", "error: a zebra crossed"), "why?");
  claudeDoes({ tool: { name: "Read", input: { file_path: await attachedPath(claude) } } });
  await claude.approve();
  await claude.reads("error: a zebra crossed");
  const passedOn = await attachedPath(codex);
  await until(async () => (await lastIn("@claude", "claude"))?.text === "I asked about the zebra.");

  codexDoes({ shell: `cat ${passedOn}` });
  await codex.reads("the zebra did it");
  await claude.reads("The zebra it is.");
  expect((await world.json("history")).messages).toEqual([]);
  expect((await world.json("search", "zebra")).messages).toMatchObject([
    { channel: "@operator+claude", kind: "answer" },
  ]);
});
