// A coordinator and its workers in the built program, with real git. The test plays each agent by hand.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { crash, expectRefusal } from "../end-to-end/helpers.js";
import { installAgents } from "../plans/workshop.js";
import { until } from "../support/until.js";
import { Project } from "../worktrees/project.js";

const job = "worker start claude 'Add export' --criteria 'tests pass'";
const refused = (text) => ({ isError: true, text: expect.stringContaining(text) });

/** The coordinator is the command pane `lead`, so it reads its mail when the test likes. */
async function start(...terms) {
  const world = new Project();
  const agentCalled = installAgents(world);
  await world.start();
  await world.run("grant", "lead", "claude", ...terms);
  const workers = async () => (await world.json("workers")).workers;
  return { world, agentCalled, workers, lead: await world.as("lead") };
}

test("a worker starts at its base with nothing of the coordinator's choosing, and its tree stays until it is discarded", async () => {
  const { world, agentCalled, workers, lead } = await start("--model", "haiku", "--at-once", "1");
  const base = world.git(world.repo, "rev-parse", "HEAD");
  world.git(world.repo, "tag", "--annotate", "v1", "--message", "The first");
  world.commit(world.repo, { "a.txt": "two\n" });
  const terminal = await world.open(["attach"], { cols: 160, rows: 40 });

  for (const flag of ["--args x", "--env A=b", "--cmd top", "--dir /", "--name lead"])
    expect(await lead(`${job} ${flag}`)).toEqual(refused("unknown option"));
  for (const name of ["nowhere", "--all", "^HEAD", "v1..main", "HEAD:a.txt", "''"])
    expect(await lead(`${job} --base=${name}`)).toEqual(refused("is no commit, branch or tag"));
  expect(await lead(`${job} --model opus`)).toEqual(refused("It covers claude (haiku)"));
  expect(await lead("grant lead codex")).toEqual(refused("Only the operator"));
  expect([await workers(), (await world.json("worktree", "list")).worktrees]).toEqual([[], []]);
  expect((await world.json("grants")).grants).toMatchObject([{ used: 0, repository: world.repo }]);

  const words = "--verbose $(touch ran) it";
  const twice = await Promise.all([1, 2].map(() => lead(`worker start claude --base v1 --criteria ok '${words}'`)));
  expect(twice.filter(({ isError }) => isError)).toEqual([refused("allows 1 at once")]);
  const [{ name, tree }] = await workers();
  const worker = await agentCalled(name);
  expect(name).toBe("worker-1");
  expect(await worker.woken()).toContain(`${words}\nDone when:\n- ok`);
  expect([tree.base, world.git(tree.path, "rev-parse", "HEAD")]).toEqual([base, base]);
  expect(worker.fake.args.join(" ")).toContain("--model haiku");
  expect(JSON.stringify([worker.fake.args, worker.fake.env])).not.toContain("touch ran");
  expect(await worker.call("command", { line: job })).toEqual(refused("A worker cannot start workers"));
  await terminal.shows("lead started worker-1", /0:lead\* +1:workers/);

  world.save(tree.path, { "b.txt": "new\n" });
  await worker.report("Added b.txt.");
  expect((await lead("inbox")).text).toContain("worker-1 is done:\nAdded b.txt.");
  await terminal.shows("worker-1 is done: /merge worker-1");
  expect((await lead("worker stop worker-1")).text).toContain("Its worktree is kept");
  expect(await workers()).toMatchObject([{ state: "done", pane: null, work: "1 uncommitted file" }]);
  expect(await lead("worker discard worker-1 --yes")).toEqual(refused("Only the operator"));
  await expectRefusal(world, ["worker", "discard", "worker-1"], 1, "has 1 uncommitted file");
  expect(existsSync(join(tree.path, "b.txt"))).toBe(true);
  await world.run("worker", "discard", "worker-1", "--yes");
  expect([existsSync(tree.path), world.git(world.repo, "branch"), await workers()]).toEqual([false, "* main", []]);
});

test("a worker outlasts kill -9 of the server, its own death is reported, and a revoked grant starts no more", async () => {
  const { world, agentCalled, workers, lead } = await start();
  await lead(job);
  await lead(job);
  for (const name of ["worker-1", "worker-2"]) {
    const worker = await agentCalled(name);
    await worker.woken();
    await worker.call("who");
  }

  await crash(world);
  await world.run("up", "--detach");
  const [first, second] = [await agentCalled("worker-1"), await agentCalled("worker-2")];
  expect(first.tools).toContain("report");
  expect(await first.woken()).toContain("You were restarted");
  expect((await first.call("command", { line: "worker show" })).text).toContain("Add export\nDone when:\n- tests pass");
  await first.fake.finish("I think that is all.");
  expect((await workers())[0].state).toBe("silent");
  await first.report("Added.");
  process.kill(second.fake.pid, "SIGKILL");
  await until(async () => (await workers())[1].state === "dead");
  expect((await world.json("attention")).needs).toMatchObject([{ pane: "worker-2" }]);

  world.write("home/lead.env", "");
  await world.run("respawn", "lead");
  const leadAgain = await world.as("lead");
  expect((await leadAgain("inbox")).text).toMatch(
    /worker-1 ended its turn with no report.*I think that is all.*worker-1 is done.*worker-2 exited with code/s,
  );
  expect(await world.run("grant", "revoke", "lead", "--stop")).toContain("Stopped 2 workers");
  expect(await leadAgain(job)).toEqual(refused("You have no grant"));
  expect((await world.json("status")).panes).toMatchObject([{ name: "lead" }]);
  expect((await workers()).map(({ tree }) => existsSync(tree.path))).toEqual([true, true]);
});

test("a grant is for one repository, and terms that make no sense are refused", async () => {
  const { world, agentCalled, workers, lead } = await start();
  for (const [terms, cause] of [
    ["lead cladue", "Did you mean claude?"],
    ["lead claude codex --model opus", "--model claude=MODEL"],
    ["lead claude --model codex=mini", "not among the grant's providers"],
    ["lead claude --model=--verbose", "cannot be a model"],
    ["lead claude --for 2", "like 30m or 8h"],
    ["lead claude --for 169h", "up to 168h"],
    ["lead claude --at-once 0", "at_once"],
  ])
    await expectRefusal(world, ["grant", ...terms.split(" ")], 2, cause);
  await expectRefusal(world, ["grant", "lead", "claude", "--repo", world.home], 1, "has none");

  const other = join(world.root, "other");
  world.git(world.root, "init", "other");
  world.commit(other, { "other.txt": "other\n" });
  await world.run("grant", "lead", "claude,codex", "--repo", "../other");
  expect(await lead(job.replace("claude", "codex"))).toEqual(refused("is not installed"));
  await lead(job);
  const [{ name, tree }] = await workers();
  await agentCalled(name);
  expect(world.git(tree.path, "ls-files")).toBe("other.txt");

  await world.run("down");
  await world.start();
  expect(await workers()).toMatchObject([{ state: "dead" }]);
});
