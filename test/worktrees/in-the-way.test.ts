import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { checkedMerge } from "../../src/checkout/merge.js";
import { World } from "../support/world.js";

const cases = {
  "a link in place of an ignored folder"(world) {
    world.write("repo/data/precious", "kept");
    symlinkSync(join(world.repo, "data"), join(world.root, "tree/data"));
  },
  "a folder in place of an ignored file"(world) {
    world.write("repo/data", "kept");
    world.write("tree/data/new", "");
  },
};

test.each(Object.keys(cases))("a merge that would put %s is refused", async (name) => {
  const world = new World();
  const identity = ["-c", "user.name=test", "-c", "user.email=test@localhost"];
  const git = (cwd, ...args) => execFileSync("git", [...identity, ...args], { cwd, env: world.env, stdio: "pipe" });
  const tree = join(world.root, "tree");
  world.write("repo/.gitignore", "data\n");
  git(world.repo, "add", ".");
  git(world.repo, "commit", "-m", "start");
  git(world.repo, "worktree", "add", "-b", "side", tree);
  cases[name](world);
  git(tree, "add", "--force", "data");
  git(tree, "commit", "-m", "data");
  await expect(checkedMerge(world.repo, tree)).rejects.toThrow(/would overwrite uncommitted work.*data/);
});
