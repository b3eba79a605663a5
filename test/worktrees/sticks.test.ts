import { expect, test } from "vitest";
import { until } from "../support/until.js";
import { Project } from "./project.js";

test("the operator's keys, shell and status line mean the stick of the checkout that they are in", async () => {
  const project = new Project();
  await project.start();
  const [path] = await project.addTrees("fix");
  const [lead, fix] = [await project.as("lead"), await project.as("fix")];
  for (const member of [lead, fix]) await member("stick take");
  expect((await lead("stick take --in fix")).text).toContain("Only the operator");
  const holders = async () => (await project.json("status")).sticks.map(({ holder }) => holder);
  const terminal = await project.open(["attach"], { cols: 160 });
  const statusShows = (text) => until(() => terminal.lines().at(-1).includes(text));
  await project.run("focus", "lead");
  await statusShows("lead has the stick");
  await project.run("focus", "fix");
  await statusShows("fix has the stick on agentmux/fix");
  terminal.type("\x1ct");
  await terminal.shows("Take the stick?");
  terminal.type("y");
  await until(async () => (await holders()).join() === "lead,operator");

  project.save(path, { "mine.txt": "x" });
  expect((await project.attempt(["stick", "pass"], { cwd: path })).stdout).toContain("The stick is free");
  expect((await project.attempt(["diff"], { cwd: path })).stdout).toContain("mine.txt");
  expect(await holders()).toEqual(["lead", null]);
  await project.run("stick", "take", "--in", "fix");
  await lead("stick decline");
  await project.run("merge", "fix", "--yes");
  await project.run("close", "fix");
  expect(await holders()).toEqual([null, "operator"]);
  await project.run("worktree", "remove", "fix");
  expect(await holders()).toEqual([null]);
});
