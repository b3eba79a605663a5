import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { World } from "../support/world.js";
import { RealAgent } from "./real-agent.js";

test("a command of Codex's is judged from its workdir, which the hook gives as its cwd", async () => {
  const world = new World();
  const agent = await RealAgent.install(world, "codex");
  const folders = ["repo/sub", "outside"];
  for (const folder of folders) world.write(`${folder}/there`, "");
  await world.run("up", "codex", "--detach");
  await world.run("stick", "take");
  for (const folder of folders) {
    agent.will({ tool: { name: "exec_command", input: { cmd: "touch x", workdir: join(world.root, folder) } } });
  }
  await agent.tell("go");
  await agent.reads("your change to sub/x was refused");
  await agent.reads("exit_code");
  expect(folders.map((folder) => existsSync(join(world.root, folder, "x")))).toEqual([false, true]);
});
