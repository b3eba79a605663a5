import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { expectRefusal } from "../end-to-end/helpers.js";
import { installFakeClaude } from "../support/fake-program.js";
import { Project } from "./project.js";

const trustDialog = ["Do you trust the files in this folder?", "❯ 1. No, exit", "  2. Yes, proceed", "Esc to cancel"];

test("an agent in a new worktree is in the same room with its own stick, and its task waits out the trust dialog", async () => {
  const project = new Project();
  const launched = installFakeClaude(project);
  await project.start();
  await (await project.as("lead"))("stick take");
  const [{ path }] = (await project.json("add", "claude:fix", "--worktree", "fix/login")).worktrees;
  const fix = await launched("fix");
  fix.show(trustDialog);
  const { id } = await project.json("say", "@fix repair the login");
  await project.receipt(id, "fix", "queued", /dialog/);
  const terminal = await project.open(["attach"]);
  await terminal.shows(/fix .*needs you.* on fix\/login/);
  expect(fix.input).toBe("");

  fix.show();
  fix.start();
  await project.receipt(id, "fix", "delivered");
  expect(fix.contexts.join().match(/repair the login/g)).toHaveLength(1);
  expect((await project.attempt(["stick", "take"], { env: fix.env })).stdout).toContain("granted");
  expect(project.git(project.repo, "status", "--porcelain", "--ignored")).toBe("");
  const { sticks } = JSON.parse((await project.attempt(["status", "--json"], { cwd: path })).stdout);
  expect(sticks.map(({ checkout }) => checkout)).toEqual([project.repo, path]);
  expect(sticks[0].holder).toBe("lead");
});

test("the named ignored files are copied, and the set-up runs in the pane first, once", async () => {
  const project = new Project();
  project.settings(`worktree_copy = [".env", "notes", "absent"]
worktree_setup = "cat .env; echo ran >> setup.log; case $PWD in *broken) exit 3;; esac"`);
  project.save(project.repo, { ".env": "KEY=secret\n", notes: "not ignored", "other.log": "not named" });
  await project.start();
  const [good] = await project.addTrees("good", "broken");
  await project.variablesOf("good");
  expect(readdirSync(good).sort()).toEqual([".env", ".git", ".gitignore", "a.txt", "setup.log"]);
  await project.paneShows("broken", /KEY=secret\s+The set-up failed with code 3/);
  expect(project.read("home/broken.env")).toBe("");
  await project.run("respawn", "broken");
  await project.variablesOf("broken");
  expect((await project.run("capture", "broken", "--history")).match(/Setting up/g)).toHaveLength(1);
});

test("a set-up that hangs is ended, and its pane says so", async () => {
  const project = new Project();
  project.settings('worktree_setup = "cat"\nworktree_setup_seconds = 1');
  await project.start();
  await project.addTrees("slow");
  await project.paneShows("slow", "was ended after 1 s");
});

test("a worktree of another repository names it on the border, and a refused add leaves nothing behind", async () => {
  const project = new Project();
  installFakeClaude(project);
  const api = join(project.root, "api");
  mkdirSync(api);
  project.git(api, "init");
  await project.start();
  await expectRefusal(project, ["add", "claude", "--dir", api, "--worktree"], 1, /starts from a commit/);
  await expectRefusal(project, ["add", "claude", "--worktree=--force"], 2, /cannot be a branch/);
  await expectRefusal(project, ["add", "claude", "--worktree", "main"], 1, /main is checked out in/);
  await expectRefusal(project, ["add", "claude:lead", "--worktree"], 1, /"lead" is taken/);
  expect(project.git(project.repo, "branch")).toBe("* main");
  expect((await project.json("worktree", "list")).worktrees).toEqual([]);

  project.commit(api, { "api.txt": "" });
  const [{ path }] = (await project.json("add", "claude:far", "--dir", api, "--worktree", "$(x);y")).worktrees;
  expect(existsSync(join(path, "api.txt"))).toBe(true);
  await (await project.open(["attach"])).shows("on api:$(x);y");
});

test("a new worktree with a removed one's name is not flagged for how the two differ", async () => {
  const project = new Project();
  await project.start();
  await project.addTrees("fix");
  await (await project.as("fix"))("stick take");
  await project.run("close", "fix");
  await project.run("worktree", "remove", "fix");
  project.commit(project.repo, { "a.txt": "two\n" });
  await project.addTrees("fix");
  expect((await project.json("turns")).turns.map(({ holder }) => holder)).toEqual(["fix"]);
});
