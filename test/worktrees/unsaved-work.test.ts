import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { applyMerge, checkedMerge } from "../../src/checkout/merge.js";
import { unmergedCommits } from "../../src/checkout/work.js";
import { Project } from "./project.js";

function withTree() {
  const project = new Project();
  const tree = join(project.root, "tree");
  project.git(project.repo, "worktree", "add", "-b", "side", tree);
  vi.stubEnv("HOME", project.env.HOME);
  onTestFinished(() => void vi.unstubAllEnvs());
  return { project, repo: project.repo, tree };
}

test("a hook that refuses the commit of unsaved work leaves what was staged as it was", async () => {
  const { project, repo, tree } = withTree();
  project.save(tree, { "a.txt": "staged\n" });
  project.git(tree, "add", "a.txt");
  project.save(tree, { "a.txt": "later\n", "new.txt": "" });
  const hook = project.write("repo/.git/hooks/pre-commit", "#!/bin/sh\ngit diff --cached --name-only\nexit 1\n", 0o755);
  const before = project.stateOf(tree);
  const checked = await checkedMerge(repo, tree);
  await expect(applyMerge(repo, tree, checked, "Save")).rejects.toThrow(/Nothing was merged.*new\.txt/);
  expect(project.stateOf(tree)).toEqual(before);
  rmSync(hook);
  await applyMerge(repo, tree, checked, "Save");
  expect([project.read("repo/a.txt"), project.git(tree, "status", "--porcelain")]).toEqual(["later\n", ""]);
});

test("a commit made after the checked stops the merge, and is not reverted", async () => {
  const { project, repo, tree } = withTree();
  project.save(tree, { "a.txt": "two\n" });
  const checked = await checkedMerge(repo, tree);
  project.commit(tree, { "late.txt": "" });
  const before = project.stateOf(tree);
  await expect(applyMerge(repo, tree, checked, "Save")).rejects.toThrow("side has just moved");
  expect(project.stateOf(tree)).toEqual(before);
});

test("commits that cancel out are unmerged work until they are merged", async () => {
  const { project, repo, tree } = withTree();
  project.commit(tree, { "a.txt": "an experiment\n" });
  project.commit(tree, { "a.txt": "one\n" });
  project.commit(repo, { "b.txt": "" });
  expect(await unmergedCommits(tree, "main", "side")).toHaveLength(2);
  await applyMerge(repo, tree, await checkedMerge(repo, tree), "Save");
  expect(await unmergedCommits(tree, "main", "side")).toEqual([]);
});

test("subjects are read whatever encoding the user has asked of git log", async () => {
  const { project, tree } = withTree();
  project.git(tree, "config", "i18n.logOutputEncoding", "ISO-8859-1");
  project.commit(tree, { "b.txt": "" }, "Grüße");
  expect(await unmergedCommits(tree, "main", "side")).toEqual([expect.stringMatching(/ Grüße$/)]);
});
