// Runs from the shell, with real worktrees, panes and tests. Only the agent CLI is a fake.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { builtInPlans } from "../../src/plans/files/built-in.js";
import { crash } from "../end-to-end/helpers.js";
import { permissionDialog } from "../support/fake-claude.js";
import { until } from "../support/until.js";
import { isAlive } from "../support/world.js";
import { installAgents, sum, Workshop } from "./workshop.js";

/** A command that leaves a process behind, which no hang-up reaches. */
const daemon = (file) => `trap "" HUP; sleep 600 > /dev/null 2>&1 & echo $! > ~/${file}`;

test("fix feeds a failure back, believes only the tests, and leaves each step as a turn", async () => {
  const world = new Workshop();
  const started = installAgents(world);
  const task = "Make sum add. $(touch spliced) {{feedback}}";
  const run = world.launch("claude", "--task", task, "--model", "tiny");
  const claude = await started("claude", async (fake) => {
    fake.report("blocked:kind=permission");
    fake.show(permissionDialog);
    await run.prints(/Needs you: claude .*\n.*agentmux attach -r /);
    expect((await world.shown()).steps).toEqual([]);
  });
  expect(claude.tools).toContain("report");
  expect(claude.fake.args.join(" ")).toContain("--model tiny");
  expect(await claude.woken()).toContain(task);
  await claude.write({ "sum.mjs": sum("-") });
  await claude.report("All tests pass.");
  expect(await claude.woken()).toMatch(/attempt 2 of 5.*> Tests: 0 passed, 1 failed.*> ✗ adds two numbers.*-1 == 5/s);
  await claude.write({ "sum.mjs": sum("+"), "sum.test.mjs": `${world.read("repo/sum.test.mjs")}// touched\n` });
  await claude.report("Now it adds.");

  const { code, output } = await run.ended();
  expect(output).toMatch(
    /Run 1 succeeded.*\nTests: 1 passed, 0 failed\n.*\n! Tests changed: sum.test.mjs.*\n.*\n.*merge run-1\n.*agentmux down -r /,
  );
  expect(code).toBe(0);
  expect(await world.outcomes()).toEqual(["implement success", "test failure", "implement success", "test success"]);
  const { steps, places } = await world.shown();
  expect(world.git(places[0].cwd, "branch", "--show-current")).toBe("agentmux/run-1");
  expect(world.git(places[0].cwd, "status", "--porcelain")).toBe(" M sum.mjs\n M sum.test.mjs");
  expect(world.git(world.repo, "status", "--porcelain")).toBe("");
  expect(steps.map(({ turns }) => turns)).toEqual([[1], [2], [3], [4]]);
  expect((await claude.call("command", { line: "runs show 1 --step 2" })).text).toContain("✗ adds two numbers");
  expect(await claude.call("command", { line: "report --summary more" })).toMatchObject({ isError: true });
  await world.run("undo", "3");
  expect(await world.run("capture", "run-1-tests", "--history")).toContain("✔ adds two numbers");
  expect(world.git(places[0].cwd, "diff")).toContain(`+${sum("-")}`.trim());
});

test("steps that share a snapshot each keep their own edits", async () => {
  const world = new Workshop();
  world.plan(
    "relay",
    `[steps.first]
run = "touch first"
success = "second"
[steps.second]
agent = "claude"
prompt = "Write."
success = "third"
[steps.third]
agent = "claude"
prompt = "Write more."
success = "fourth"
[steps.fourth]
run = "touch fourth"
`,
  );
  const started = installAgents(world);
  const run = world.launch("claude", "--plan", "relay", "--task", "Relay.");
  const claude = await started("claude");
  for (const name of ["second", "third"]) {
    await claude.woken();
    await claude.write({ [name]: name });
    await claude.report("Done.");
  }
  expect((await run.ended()).code).toBe(0);
  const { turns } = await world.json("turns");
  expect(turns.map(({ files }) => files.map(({ path }) => path).join())).toEqual([
    "first",
    "second",
    "third",
    "fourth",
  ]);
});

test("a race shows whole lines in a small terminal, and a racer that guts the test command does not pass", async () => {
  const world = new Workshop();
  const npm = (script) => ({ "package.json": JSON.stringify({ scripts: { test: script } }) });
  world.commit(world.repo, npm("node --test"));
  world.plan("short", builtInPlans.race.replace("attempts = 3", "attempts = 2"));
  const started = installAgents(world);
  const args = ["agentmux", "run", "claude:cat", "claude:cleo", "--plan", "short", "--task", "Add."];
  const terminal = world.terminal(args, { cols: 200, rows: 50 });
  const [cat, cleo] = await Promise.all([started("cat"), started("cleo")]);
  for (const [agent, files] of [
    [cat, {}],
    [cleo, { "sum.mjs": sum("+ 0 + 0 +") }],
    [cat, npm("true")],
  ]) {
    await agent.woken();
    await agent.write(files);
    await agent.report("Done.");
  }
  await terminal.shows("Whose work do you want?");
  terminal.resize(80, 24);
  await terminal.shows(
    /^✗ no test is counted.* │ ✓ 1 passed/m,
    "! Tests changed: package.json",
    /│ +0 \+ b;/,
    "Ctrl-c cancel",
  );
  terminal.type("cc\r");
  expect(await world.run("runs", "watch")).toMatch(
    /Run 1 succeeded.*\nTests: 1 passed, 0 failed\n.*\n.*runs diff 1 cleo\n.*\nNot picked, and kept: run-1-cat/,
  );
});

test("review sends an objection back, and counts an approval only for the snapshot that was read", async () => {
  const world = new Workshop();
  const started = installAgents(world);
  const run = world.launch(
    "claude:reviewer",
    "claude:ann",
    "--plan",
    "review",
    "--test",
    "true",
    "--task",
    "Add.",
    "--dir",
    ".",
  );
  const [ann, reviewer] = await Promise.all([started("ann"), started("reviewer")]);
  await ann.woken();
  await ann.write({ "sum.mjs": sum("+") });
  await ann.report("It adds.");
  const [, diff] = /> It adds\..*Read it with: git (diff \w+ \w+)/s.exec(await reviewer.woken());
  expect(world.git(world.repo, ...diff.split(" "))).toContain("a + b");
  await reviewer.report("It needs a comment.", true);
  expect(await ann.woken()).toContain("> reviewer: It needs a comment.");
  await ann.report("No.");
  await reviewer.woken();
  world.save(world.repo, { "late.txt": "after the snapshot" });
  await reviewer.report("Fine.");
  expect(await ann.woken()).toContain("the files changed during the review");
  await ann.report("Look again.");
  await reviewer.woken();
  await reviewer.report("Fine.");
  expect(await run.ended()).toMatchObject({ code: 0 });
  expect((await world.json("review")).reviews).toMatchObject([{ by: "reviewer", objection: null, isStale: false }]);
});

test("a stand-in takes over from a limited agent, and one that stops twice with no report fails its step", async () => {
  const world = new Workshop();
  world.plan("once", '[steps.work]\nagent = "ann"\nstand_in = "bob"\nprompt = "{{task}}"');
  const started = installAgents(world);
  await world.run("up", "claude:ann", "claude:bob", "--detach");
  const [ann, bob] = await Promise.all([started("ann"), started("bob")]);
  expect(ann.tools).not.toContain("report");
  const run = world.launch("--use", "ann", "--use", "bob", "--plan", "once", "--task", "Tidy up.");
  await ann.woken();
  await ann.fake.hitLimit("You've hit your limit · resets in 3h");
  expect(await bob.woken()).toMatch(/cut short.*Tidy up\./s);
  expect((await world.json("status")).sticks).toMatchObject([{ checkout: world.repo, holder: "bob" }]);
  await bob.fake.finish("All done.");
  expect(await bob.woken()).toContain("waits for your report");
  await bob.fake.finish("Really done.");
  const { code, output } = await run.ended();
  expect(output).toMatch(
    /bob stands in for ann, which is limited.*is reminded.*failed.*bob stopped twice with no report/s,
  );
  expect([code, bob.fake.prompts.length]).toEqual([1, 2]);
});

test("cancelling interrupts the agent, and the next run clears the window away and takes its name", async () => {
  const world = new Workshop();
  const started = installAgents(world);
  await world.run("run", "claude", "--task", "First.", "--detach");
  const first = await started("claude");
  await first.woken();
  await first.fake.useTool();
  first.fake.prompts.push("");
  await world.run("wait", "claude", "--until", "working");
  expect(await world.run("runs", "cancel")).toContain("Run 1 was cancelled");
  await until(() => first.fake.input.at(-1) === "\x1b");
  await world.run("run", "claude", "--task", "Second.", "--detach");
  const second = await started("claude");
  expect(await second.woken()).not.toContain("First.");
  expect((await world.json("status")).panes.map(({ name }) => name)).toEqual(["run-2", "claude", "run-2-tests"]);
  expect((await world.attempt(["runs", "resume", "1"])).stderr).toContain("Another pane now has the name claude");
});

test("a killed server is started again, and no finished step is repeated", async () => {
  const world = new Workshop();
  const hangsOnce = (file) => `trap "" HUP; [ -e ~/${file} ] && exit 0; echo $$ > ~/${file}; exec sleep 600`;
  world.env.SHELL = "/bin/bash";
  world.settings(`worktree_setup = '[[ -e ~/setup ]] && echo set-up >> ~/log; ${hangsOnce("setup")}'`);
  world.plan(
    "slow",
    `[steps.first]
run = 'printf "%s\\n" "$AGENTMUX_TASK" >> ~/log'
success = "second"
[steps.second]
run = '${hangsOnce("pid")}'`,
  );
  const run = world.launch("--plan", "slow", "--task", '"; touch ~/spliced; "');
  const setUp = await until(() => Number(world.read("home/setup")));
  await crash(world);
  const pid = await until(() => Number(world.read("home/pid")));
  expect(isAlive(setUp)).toBe(false);
  await run.prints("▶ second");
  await crash(world);
  expect(await run.ended()).toMatchObject({ code: 0, output: expect.stringContaining("Run 1 is resumed") });
  expect(world.read("home/log")).toBe('set-up\n"; touch ~/spliced; "\n');
  expect(existsSync(join(world.home, "spliced"))).toBe(false);
  expect(isAlive(pid)).toBe(false);
  expect(await world.outcomes()).toEqual(["first success", "second success"]);
});

test("a step's time limit takes its failure edge, and a cancelled or stopped run can be resumed", async () => {
  const world = new Workshop();
  world.plan(
    "waits",
    `[steps.both]
fan_out = ["hang", "quick"]
failure = "confirm"
[steps.hang]
run = "exec sleep 600"
timeout = 0.3
[steps.quick]
run = '${daemon("quick")}'
[steps.confirm]
ask = "Go on?"`,
  );
  const run = world.launch("--plan", "waits", "--task", "Wait.");
  await run.prints("agentmux runs answer 1 yes|no");
  expect((await world.json("attention")).needs).toMatchObject([{ pane: "run-1", text: "asks: Go on?" }]);
  expect((await world.json("status")).sticks.map(({ holder }) => holder)).toEqual([null]);
  const left = Number(world.read("home/quick"));
  expect(isAlive(left)).toBe(true);
  run.child.kill("SIGINT");
  expect(await run.ended()).toMatchObject({
    code: 1,
    output: expect.stringMatching(/timed out after.*was cancelled/s),
  });
  expect(isAlive(left)).toBe(false);
  await world.run("runs", "resume");
  await world.run("down");
  await world.start();
  expect((await world.json("runs")).runs).toMatchObject([{ id: 1, state: "stopped" }]);
  await world.run("runs", "resume", "1");
  expect(await world.attempt(["runs", "answer", "1", "maybe"])).toMatchObject({ code: 2 });
  await world.run("runs", "answer", "1", "yes");
  expect(await world.run("runs", "watch")).toContain("Run 1 succeeded");
  expect(await world.outcomes()).toEqual(["both failure", "hang failure", "quick success", "confirm success"]);
});

test("a command whose time is up takes what it started with it", async () => {
  const world = new Workshop();
  // It is tried until it has got as far as starting something.
  const hang = `run = '[ -s ~/pid ] && exit 0; ${daemon("pid")}; exec sleep 600'\ntimeout = 1\nattempts = 50`;
  world.plan("hangs", `[steps.hang]\n${hang}\nfailure = "hang"\nsuccess = "ask"\n[steps.ask]\nask = "Gone?"`);
  await world.launch("--plan", "hangs", "--task", "Wait.").prints("Gone?");
  expect(isAlive(await until(() => Number(world.read("home/pid"))))).toBe(false);
});

test("in a terminal, an interactive run takes an edit and a skip, and its exit code follows the plan", async () => {
  const world = new Workshop();
  world.write("bin/edit", '#!/bin/sh\necho "touch edited" > "$1"\n', 0o755);
  world.plan(
    "two",
    '[steps.one]\nrun = "false"\nsuccess = "two"\n[steps.two]\nrun = "touch two"\nsuccess = "test"\n[steps.test]\ntest = true',
  );
  const args = ["agentmux", "run", "--plan", "two", "--task", "Try it.", "--interactive", "--dir", "."];
  const terminal = world.terminal(args, { cols: 200, rows: 50, env: { EDITOR: "edit" } });
  await terminal.shows("Go on with one?");
  terminal.type("e\r");
  await terminal.shows("Go on with two?");
  terminal.type("s\r");
  await terminal.shows("Go on with test?");
  terminal.type("\r");
  await terminal.shows(/✗ test .*0 passed, 1 failed/, "✗ adds two numbers", "You skipped: two", "q close");
  terminal.type("q");
  expect(await terminal.exited()).toBe(1);
  await terminal.shows("Run 1 failed");
  expect((await world.json("status")).panes).toMatchObject([{ name: "run-1" }]);
  expect(world.git(world.repo, "status", "--porcelain")).toBe("?? edited");
});

test("what cannot run is refused before anything starts", async () => {
  const world = new Workshop();
  installAgents(world);
  world.write("repo/.agentmux/plans/fix.toml", '[steps.a]\nrun = "touch ~/ran"');
  const refusals = [
    [[], /fix.toml is not trusted yet/],
    [["--plan", "reveiw"], /Did you mean review/],
    [["--plan", "review"], /needs an agent as "reviewer"/],
    [["--plan", "race", "--timeout", "soon"], /timeout: give a time/],
  ];
  for (const [args, cause] of refusals) {
    const { code, stderr } = await world.attempt(["run", "claude", "--task", "x", ...args]);
    expect([code > 0, stderr]).toEqual([true, expect.stringMatching(cause)]);
  }
  expect(world.git(world.repo, "branch")).toBe("* main");
  await until(async () => (await world.json("ls")).rooms.length === 0);
  await world.run("trust", ".agentmux/plans/fix.toml");
  await world.run("run", "--task", "x");
  expect(existsSync(join(world.home, "ran"))).toBe(true);
});
