// A repository with a commit, and a room in it.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { World } from "../support/world.js";

export class Project extends World {
  constructor() {
    super();
    this.write("home/.gitconfig", "[user]\nname = Pat\nemail = pat@example.com\n");
    this.git(this.repo, "symbolic-ref", "HEAD", "refs/heads/main");
    this.commit(this.repo, { "a.txt": "one\n", ".gitignore": ".env\n*.log\n" }, "Begin");
  }

  git(folder, ...args) {
    return execFileSync("git", args, { cwd: folder, env: this.env, encoding: "utf8", stdio: "pipe" }).trimEnd();
  }

  save(folder, files) {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), text);
    }
  }

  commit(folder, files, subject = "Change") {
    this.save(folder, files);
    this.git(folder, "add", "--all");
    this.git(folder, "commit", "-m", subject);
  }

  /** Starts the room with the member `lead` in its own checkout. */
  start() {
    return this.run("up", "--cmd", this.member("lead"), "--detach");
  }

  /** Adds members, each in a worktree of its own, and resolves to the trees' paths. */
  async addTrees(...names) {
    const { worktrees } = await this.json(
      "add",
      ...names.flatMap((name) => ["--cmd", this.member(name)]),
      "--worktree",
    );
    return worktrees.map(({ path }) => path);
  }

  /** Runs a command line as a member, through the `command` tool. */
  async as(name) {
    const { call } = await this.mcp(await this.variablesOf(name));
    return (line) => call("command", { line });
  }

  /** All that a merge could disturb. */
  stateOf(folder) {
    return [this.git(folder, "rev-parse", "HEAD"), this.git(folder, "status", "--porcelain"), this.git(folder, "diff")];
  }
}
