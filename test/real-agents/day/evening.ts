// Steps 13 to 16: an upgrade, a reboot, a side job and its merge.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { crash } from "../../end-to-end/helpers.js";
import { prefix } from "../../support/outer-terminal.js";
import { until } from "../../support/until.js";
import { isAlive } from "../../support/world.js";
import { focusIsOn } from "../../ui/stage.js";
import { call, newsIn } from "../real-agent.js";
import { type Day, timesIn } from "./day.js";
import { laptop, wide } from "./report.js";

export async function anUpgrade(day: Day) {
  const { claude, world } = day;
  day.terminal.type(`${prefix}d`);
  await day.terminal.exited();
  day.upgradeTo("99.0.0");
  day.terminal = await world.open([], laptop);
  await day.consoleShows("older than the installed 99.0.0");
  claude.will(call("who"));
  await day.enter("@claude who is here?");
  await claude.reads(/you\W+claude/);
  await claude.is("idle");

  await day.enter("/restart");
  await day.terminal.shows("with agentmux 99.0.0?", /claude-2 +draft/);
  await day.picture("13-upgrade");
  day.terminal.type("y");
  await day.terminal.shows("Restored");
  await day.allIdle();
  expect((await world.json("status")).version).toBe("99.0.0");
}

export async function aReboot(day: Day) {
  const { claude, claude2, codex, world } = day;
  claude.will(call("stick_take"));
  for (const agent of [claude, codex]) agent.willThink();
  await day.enter("@claude @codex a long task");
  await until(() => claude.isOutOfSteps && codex.isOutOfSteps);
  await world.run("say", "@claude @codex sent while you worked");
  const { panes } = await crash(world);
  await day.terminal.exited();

  day.terminal = world.terminal(["agentmux"], wide);
  await day.terminal.shows("Restore this room?", /claude-2 +claude, with its conversation/);
  await day.picture("14-offer");
  day.terminal.type("\r");
  await day.consoleShows("cut off in mid-task", "claude's turn ended with no handoff");
  await day.picture("14-restored");
  for (const agent of [claude, codex]) {
    const woken = await agent.reads("sent while you worked");
    expect(timesIn(woken, "line 60 of the issue")).toBe(1);
    expect(newsIn(woken)).not.toContain("line 60 of the issue");
  }
  await claude2.tell("and yours?");
  expect(timesIn(await claude2.reads("and yours?"), "half a 文 sentence")).toBe(1);
  await day.allIdle();
  expect(panes.filter(({ pid }) => isAlive(pid))).toEqual([]);
  expect(await world.run("turns")).toContain("broken off");
}

export async function aSideJob(day: Day) {
  const { terminal, world } = day;
  const fix = day.gemini.sibling("fix");
  await day.enter("/stick take");
  await day.enter("/add gemini:fix --worktree");
  await terminal.shows(/5 fix +blocked: needs you +on agentmux\/fix/, "fix needs you");
  const { checkout } = (await world.json("status")).sticks.find((stick) => stick.checkout !== world.repo);
  fix.will({ write: { path: join(checkout, "README.md"), content: "# The shop\n" } });
  await day.enter("@fix mend the title");
  await day.consoleShows("fix asks: Do you trust", "held: fix is blocked by a dialog");
  await day.picture("15-worktree");
  await day.approve(fix);
  await fix.reads("mend the title");
  await day.approve(fix);
  await until(() => readFileSync(join(checkout, "README.md"), "utf8") === "# The shop\n");
  await fix.is("idle");
  expect(world.read("repo/README.md")).toBe("# Shop\n");
}

export async function finishing(day: Day) {
  const { terminal, claude, codex, world } = day;
  const { snapshot } = await world.json("review", "fix");
  codex.will(call("command", { line: `review fix --snapshot ${snapshot} --approve` }));
  await day.enter("@codex review the work of fix");
  await day.consoleShows("I approve the work of fix");

  terminal.type(`${prefix}"`);
  await focusIsOn(terminal, "shell");
  terminal.type("echo '# Our shop' > README.md && git commit --message Retitle README.md\r");
  await terminal.shows("1 file changed");
  await day.enter("/merge fix");
  await day.consoleShows("conflict", "README.md");
  day.git("revert", "--no-edit", "HEAD");
  // A refused line stays in the editor.
  terminal.type("\r");
  await terminal.shows("Merge agentmux/fix into", "codex approved snapshot", "README.md (uncommitted)");
  await day.picture("16-merge");
  terminal.type("y");
  await day.consoleShows("Merged agentmux/fix");
  expect(world.read("repo/README.md")).toBe("# The shop\n");

  claude.willThink();
  await day.enter("@claude one last thing");
  await claude.reads("one last thing");
  const { pid, panes } = await world.json("status");
  await day.enter("/down");
  await terminal.shows("These agents are busy", /claude +working/);
  await day.picture("16-down");
  terminal.type("y");
  expect(await terminal.exited()).toBe(0);
  await until(() => ![pid, ...panes.map((pane) => pane.pid)].some(isAlive));
  expect(terminal.emulator.modes).toMatchObject({ mouseTrackingMode: "none", sendFocusMode: false });
  expect(await world.run("export")).toMatch(/line 60 of the issue.*Fields are trimmed.*one last thing/s);
}
