// Tab in the real bash, zsh and fish, and the man page in the real man.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { completions } from "../../src/cli/complete.js";
import { commands } from "../../src/commands/table.js";
import { projectRoot, World } from "../support/world.js";

const starts = {
  bash(world) {
    return [
      "bash",
      "--noprofile",
      "--rcfile",
      world.write("home/rc", 'eval "$(agentmux completion bash)"; PS1="ready> "'),
    ];
  },
  zsh(world) {
    world.write("home/.zshrc", 'autoload compinit; compinit -u -D; eval "$(agentmux completion zsh)"; PS1="ready> "');
    return ["zsh", "-d"];
  },
  fish(world) {
    const setUp = "agentmux completion fish | source; set -g fish_autosuggestion_enabled 0";
    // Without this folder, fish reads every man page in the background.
    world.write("home/.local/share/fish/generated_completions/none", "");
    world.write("home/.cache/fish/generated_completions/none", "");
    return ["fish", "-C", `${setUp}; function fish_prompt; printf 'ready> '; end`];
  },
};

test.each(Object.keys(starts))("%s completes commands, flags, paths, and names that need quotes", async (shell) => {
  const world = new World();
  world.write("repo/recording.cast", "");
  await world.run("up", "--detach", "-r", "my room:$x", "--cmd", "cat");
  const terminal = world.terminal(starts[shell](world));
  await terminal.shows("ready>");
  const tab = async (typed, wanted) => {
    terminal.type(`${typed}\t`);
    await terminal.shows(wanted);
  };
  await tab("agentmux reco", "agentmux record");
  await tab("-r my", /-r my\\ room\\?:\\\$x/);
  await tab("ca", "$x cat");
  await tab("recor", "cat recording.cast");
  await tab("--sec", "recording.cast --seconds");
});

test.each([
  ["agentmux stick ", ["take", "pass", "decline", "next"]],
  ["agentmux --json help window p", ["previous"]],
  ["agentmux --det", ["--detach"]],
  ["agentmux wait --timeout 5 a --until i", ["idle"]],
  ["agentmux resize --pane a 'le", ["left"]],
  ["agentmux say 'two words' --qu", ["--quiet"]],
  ["agentmux config show worktree_c", ["worktree_copy"]],
  ["agentmux undo 3 a ", [":path"]],
  ["agentmux laun", [""]],
  ["agentmux nothing \\", [""]],
])("after %j comes %j", async (line, wanted) => {
  const words = (await completions(line, commands)).split("\n").map((row) => row.split("\t")[0]);
  expect(words).toEqual(wanted.length > 1 ? expect.arrayContaining(wanted) : wanted);
});

test("the settings' layouts and agents are completed, and those of an untrusted file are not", async () => {
  const world = new World();
  world.settings('layouts.mine = "claude"\nagents.critic.provider = "codex"');
  world.write("repo/agentmux.toml", 'layouts.theirs = "claude"');
  const after = (line) => world.run("completion", "bash", "--line", line);
  expect(await after("agentmux up --layout ")).toBe("mine\n");
  expect(await after("agentmux up claude cr")).toBe("critic\n");
});

test("man shows the built page without a warning, with every command and with examples that can be pasted", () => {
  const env = { PATH: "/usr/bin:/bin", LANG: "C.UTF-8", MANWIDTH: "200", MANROFFOPT: "-ww" };
  const { stdout, stderr } = spawnSync("man", [join(projectRoot, "dist/agentmux.1")], { env, encoding: "utf8" });
  expect(stderr).toBe("");
  const page = stdout.replace(/.\x08/g, "");
  for (const { name, examples = [] } of commands.filter(({ isInternal }) => !isInternal)) {
    expect(page).toMatch(new RegExp(`^ +${name}\\s`, "m"));
    for (const line of examples) expect(page).toContain(`agentmux ${line}\n`);
  }
  expect(page).toContain("Ctrl-\\ and d detaches");
});
