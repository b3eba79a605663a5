// The real Claude Code coordinates a real Codex and a real OpenCode. Only their models are mocked.
import { expect, test } from "vitest";
import { crash } from "../end-to-end/helpers.js";
import { until } from "../support/until.js";
import { Project } from "../worktrees/project.js";
import { call, RealAgent } from "./real-agent.js";

const runs = (line) => call("command", { line });
const rests = { text: "Waiting." };

test("a coordinator starts two workers, answers one's blocker, and gets both results across a kill -9", async () => {
  const world = new Project();
  const claude = await RealAgent.install(world, "claude");
  const codex = await RealAgent.install(world, "codex");
  const opencode = await RealAgent.install(world, "opencode");
  world.settings(`[agents.codex]\nargs = ["--sandbox", "danger-full-access"]\n`);
  await world.run("up", "claude", "--detach");
  await world.run("grant", "claude", "codex", "opencode");
  const states = async () => (await world.json("workers")).workers.map(({ state }) => state).join(" ");

  claude.will(
    runs("worker start codex 'Write csv.txt' --criteria 'It has two columns'"),
    runs("worker start opencode 'Write json.txt' --criteria 'It is a list'"),
    rests,
  );
  codex.will(call("report", { summary: "Commas or semicolons?", failed: true }), rests);
  claude.will(runs("dm worker-1 Semicolons, please."), rests);
  codex.will({ shell: "echo 'a;b' > csv.txt" }, call("report", { summary: "It has two columns." }), rests);
  opencode.willThink();
  await claude.tell("Add both exports.");
  await claude.reads("The operator lets you start workers");
  await codex.reads(/you are one.*Write csv\.txt\nDone when:\n- It has two columns/s);
  await claude.reads("worker-1 is blocked:\nCommas or semicolons?");
  await codex.reads("Semicolons, please.");
  await claude.reads("worker-1 is done:\nIt has two columns.");
  await opencode.reads("Write json.txt");
  await claude.is("idle");

  opencode.will({ shell: "echo '[]' > json.txt" }, call("report", { summary: "It is an empty list." }), rests);
  await crash(world);
  await world.run("up", "--detach");
  await claude.reads("worker-2 is done:\nIt is an empty list.");
  await until(async () => (await states()) === "done done");
  expect([codex.timesRead("json.txt"), opencode.timesRead("emicolons")]).toEqual([0, 0]);
  for (const name of ["worker-1", "worker-2"]) await world.run("merge", name, "--yes");
  expect([world.read("repo/csv.txt"), world.read("repo/json.txt")]).toEqual(["a;b\n", "[]\n"]);
});
