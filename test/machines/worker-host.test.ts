// A coordinator in the room, and its workers on a joined machine. The test plays each agent by hand.
import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { expectRefusal } from "../end-to-end/helpers.js";
import { installAgents } from "../plans/workshop.js";
import { until } from "../support/until.js";
import { Project } from "../worktrees/project.js";

const job = "worker start claude 'Add export' --criteria 'tests pass'";
const refused = (text) => ({ isError: true, text: expect.stringContaining(text) });

test("a joined machine runs only the workers that it offers, and its person merges their work", async () => {
  const [home, away] = [new Project(), new Project()];
  const agentCalled = installAgents(away);
  await home.start();
  const lead = await home.as("lead");
  const { link } = await home.json("invite", "--role", "member");
  await away.run("join", link, "--cmd", "cat", "--name", "ann", "--detach");
  const panes = async () => (await away.json("status")).panes.map(({ name }) => name);

  const grant = ["grant", "lead", "claude", "--on", "ann"];
  await expectRefusal(home, grant, 1, /ann's machine hosts no workers/);
  await expectRefusal(home, ["worker", "host", "claude"], 1, /Only a machine that has joined/);
  await away.run("worker", "host", "claude", "--model", "haiku,opus");
  expect(await home.run("inbox")).toContain("grant NAME claude --on ann");
  await expectRefusal(home, [...grant, "--model", "sonnet"], 1, /Grant no other provider or model/);
  await expectRefusal(home, [...grant, "--repo", "other"], 2, /Choose one with --repo/);
  await home.run(...grant, "--model", "haiku,opus");

  // The grant stands, so each of these is the machine's own refusal.
  await away.run("worker", "host", "--stop");
  expect(await lead(job)).toEqual(refused("does not offer the repository"));
  await away.run("worker", "host", "codex");
  expect(await lead(job)).toEqual(refused("It offers only codex."));
  await away.run("worker", "host", "claude", "--model", "haiku", "--at-once", "1");
  expect(await lead(`${job} --model opus`)).toEqual(refused("It offers only claude (haiku)."));
  expect(await lead(`${job} --base nowhere`)).toEqual(refused("is no commit, branch or tag"));
  expect([await panes(), away.git(away.repo, "branch")]).toEqual([["cat-ann"], "* main"]);
  expect((await home.json("grants")).grants).toMatchObject([{ used: 0, repository: `ann:${away.repo}` }]);

  expect((await lead(job)).text).toContain("Started worker-");
  const [{ name, tree }] = (await away.json("workers")).workers;
  const worker = await agentCalled(name);
  expect(await worker.woken()).toMatch(new RegExp(` ${tree.path} is your own worktree.*Add export`, "s"));
  expect(worker.fake.args.join(" ")).toContain("--model haiku");
  expect(await lead(job)).toEqual(refused("It runs 1 at once"));
  away.save(tree.path, { "b.txt": "new\n" });
  await worker.report("Added b.txt.");
  expect((await lead("inbox")).text).toMatch(/is done:\nAdded b.txt.*on ann's machine/s);
  expect(await lead(`review ${name}`)).toEqual(refused("on ann's machine"));
  await lead(`worker stop ${name}`);
  await until(async () => (await panes()).length === 1);

  await away.run("review", name, "--approve");
  expect(await away.run("merge", name, "--yes")).toContain("main");
  expect(away.read("repo/b.txt")).toBe("new\n");
  await away.run("worker", "discard", name);
  expect([existsSync(tree.path), (await home.json("workers")).workers]).toEqual([false, []]);

  await lead(job);
  await away.run("down");
  expect((await lead("inbox")).text).toMatch(/Your worker \S+ was closed before it was done/);
  expect(await lead(job)).toEqual(refused("machine is offline"));
});
