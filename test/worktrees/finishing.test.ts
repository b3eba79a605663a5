import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { expectRefusal } from "../end-to-end/helpers.js";
import { Project } from "./project.js";

test("closing and down keep trees with unsaved or unmerged work, and a squash-merged one can be removed", async () => {
  const project = new Project();
  const { repo } = project;
  await project.start();
  const [unsaved, unmerged, squashed] = await project.addTrees("unsaved", "unmerged", "squashed");
  project.save(unsaved, { "new.txt": "draft" });
  project.commit(unmerged, { "b.txt": "b" });
  project.commit(squashed, { "a.txt": "two\n" });
  project.commit(squashed, { "a.txt": "three\n" });
  project.git(repo, "merge", "--squash", "agentmux/squashed");
  project.commit(repo, {}, "Squash");
  project.commit(repo, { "a.txt": "four\n" }, "Go on from there");

  await expectRefusal(project, ["worktree", "remove", "squashed"], 1, /close squashed/);
  expect(await project.run("close", "unsaved")).toContain("kept, with 1 uncommitted file");
  expect(await project.run("close", "unmerged")).toContain("kept, with 1 unmerged commit");
  expect(await project.run("close", "squashed")).toContain("worktree remove squashed");
  await expectRefusal(project, ["worktree", "remove", "unsaved", "--yes"], 1, /is kept/);
  await expectRefusal(project, ["worktree", "remove", "agentmux/unmerged", "--yes"], 1, /is kept/);
  await project.run("worktree", "remove", "squashed");
  expect([unsaved, unmerged, squashed].map((path) => existsSync(path))).toEqual([true, true, false]);
  expect(project.git(repo, "branch")).not.toContain("squashed");

  const terminal = project.terminal(["agentmux", "down"]);
  await terminal.shows(/unsaved +1 uncommitted file/, /unmerged +1 unmerged commit/, "[y/N]");
  terminal.type("y\r");
  expect(await terminal.exited()).toBe(0);
  await project.start();
  expect(await project.addTrees("unsaved")).toEqual([unsaved]);
  rmSync(unmerged, { recursive: true });
  expect(await project.run("worktree", "list")).toMatch(/uncommitted: new.txt\nunmerged: its folder is gone/);
  await project.run("worktree", "remove", "unmerged");
  expect(project.git(repo, "show", "agentmux/unmerged:b.txt")).toBe("b");
});

test("a review is of one snapshot: a change makes an approval stale, and only its author withdraws an objection", async () => {
  const project = new Project();
  await project.start();
  const [path] = await project.addTrees("fix");
  const lead = await project.as("lead");
  const look = async () => /--snapshot (\w+)/.exec((await lead("review fix")).text)[1];
  project.save(path, { "a.txt": "two\n" });
  const [, ...readIt] = /Read it there with: (.*)/.exec((await lead("review fix")).text)[1].split(" ");
  expect(project.git(project.repo, ...readIt)).toContain("-one\n+two");
  const first = await look();
  expect(await lead("review fix --approve")).toMatchObject({
    isError: true,
    text: expect.stringContaining("--snapshot"),
  });
  expect((await lead(`review fix --snapshot ${first} --approve`)).text).toContain(`✓ lead approved snapshot ${first}`);
  project.commit(path, {});
  expect((await lead("review fix")).text).toContain("✓ lead approved");

  project.save(path, { "a.txt": "three\n" });
  expect((await lead("worktree list")).text).toContain("lead's approval is stale");
  expect((await lead(`review fix --snapshot ${first} --approve`)).text).toContain("no longer those of snapshot");
  await lead(`review fix --snapshot ${await look()} --object 'Three is wrong'`);
  expect((await (await project.as("fix"))("inbox")).text).toContain("Three is wrong");
  project.save(path, { "a.txt": "four\n" });
  expect(await project.run("review", "fix", "--approve")).toMatch(/lead objects .*changed since.*\n✓ operator/);
  expect((await lead(`review fix --snapshot ${await look()} --approve`)).text).not.toContain("objects");
});

test("merge shows the changes and objections, and merges only what was shown, on a yes", async () => {
  const project = new Project();
  const { repo } = project;
  await project.start();
  const [path] = await project.addTrees("fix");
  project.commit(path, { "a.txt": "two\n" }, "Count on");
  project.save(path, { "odd\x1b[31m.txt": "unsaved" });
  project.commit(repo, { "b.txt": "b" });
  project.save(repo, { "mine.txt": "the operator's" });
  await project.run("review", "fix", "--object", "It has no test");
  const before = [repo, path].map((folder) => project.stateOf(folder));
  const unasked = await project.attempt(["merge", "fix"]);
  expect(unasked.code).toBe(1);
  expect(unasked.stdout).toMatch(
    /no test.*first commits.*Count on.*modified a.txt\n.*odd\\x1b\[31m.txt \(uncommitted\).*--yes/s,
  );

  const answer = async (keys, meanwhile = () => {}) => {
    const terminal = project.terminal(["agentmux", "merge", "fix"]);
    await terminal.shows("It has no test", "Merge agentmux/fix into main? [y/N]");
    meanwhile();
    terminal.type(keys);
    await terminal.exited();
    return terminal.text();
  };
  expect(await answer("n\r")).toContain("Nothing was done");
  expect(await answer("y\r", () => project.save(path, { "odd\x1b[31m.txt": "late" }))).toContain("changed while");
  expect([repo, path].map((folder) => project.stateOf(folder))).toEqual(before);
  expect(await answer("y\r")).toContain("Merged agentmux/fix into main: 2 files");
  expect([project.read("repo/a.txt"), project.read("repo/odd\x1b[31m.txt")]).toEqual(["two\n", "late"]);
  expect(project.git(repo, "status", "--porcelain")).toBe("?? mine.txt");
  const turn = (await project.json("turns")).turns.at(-1);
  expect([turn.holder, turn.files.length, turn.endedAt === null]).toEqual(["operator", 2, false]);
});

test("a conflict, unsaved work in the way, a held stick or a refusing hook stops a merge whole", async () => {
  const project = new Project();
  const { repo } = project;
  await project.start();
  const [clash, fine] = await project.addTrees("clash", "fine");
  project.save(clash, { "a.txt": "theirs\n", "harmless.txt": "" });
  project.commit(fine, { "c.txt": "c" });
  project.commit(repo, { "a.txt": "ours\n" });
  const expectStopped = async (name, cause) => {
    const before = [repo, clash, fine].map((folder) => project.stateOf(folder));
    await expectRefusal(project, ["merge", name, "--yes"], 1, cause);
    expect([repo, clash, fine].map((folder) => project.stateOf(folder))).toEqual(before);
  };
  await expectStopped("clash", /conflicts with main in a\.txt\./);
  project.save(repo, { "c.txt": "mine" });
  await expectStopped("fine", /would overwrite .*c\.txt/);
  rmSync(join(repo, "c.txt"));
  const hook = project.write("repo/.git/hooks/pre-merge-commit", "#!/bin/sh\necho lint failed\nexit 1\n", 0o755);
  await expectStopped("fine", /lint failed/);
  rmSync(hook);
  const lead = await project.as("lead");
  expect((await lead("merge fine --yes")).text).toContain("Only the operator");
  expect((await lead("stick take")).text).toContain("granted");
  await expectStopped("fine", /lead holds the stick/);
  await project.run("stick", "take");
  await project.run("merge", "fine", "--yes");
  expect((await project.json("status")).sticks[0].holder).toBe("operator");
});
