// A working day, in order and in one room: four real CLIs, a real terminal and the packed program.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { anAgentDies, aUsageLimit, theLinkDrops } from "./day/afternoon.js";
import { Day } from "./day/day.js";
import { anUpgrade, aReboot, aSideJob, finishing } from "./day/evening.js";
import { firstRun, givingWork, startUpQuestions, takingTurns, talkingToOneAgent } from "./day/morning.js";
import { aPromptInAHiddenPane, beingCalledAway, changingCourse, reviewing } from "./day/noon.js";
import { timed } from "./day/report.js";

const steps = [
  firstRun,
  startUpQuestions,
  givingWork,
  takingTurns,
  talkingToOneAgent,
  reviewing,
  changingCourse,
  aPromptInAHiddenPane,
  beingCalledAway,
  aUsageLimit,
  anAgentDies,
  theLinkDrops,
  anUpgrade,
  aReboot,
  aSideJob,
  finishing,
];

test("a working day", { timeout: 900_000 }, async () => {
  const day = new Day();
  await day.begin();
  const claudeSettings = day.world.read("home/.claude/settings.json");

  for (const [index, step] of steps.entries()) await timed(`step ${index + 1}`, undefined, () => step(day));

  const { world } = day;
  await world.run("uninstall", "--all");
  expect(day.git("status", "--porcelain", "--ignored")).toBe(" M parser.js\n?? half.js\n?? wrong.js\n");
  expect(world.read("home/.claude/settings.json")).toBe(claudeSettings);
  expect(existsSync(join(world.home, ".gemini/extensions/agentmux"))).toBe(false);
  // The CLIs keep notes of their own in these files, with the paths that they have worked in.
  for (const file of [".claude.json", ".codex/config.toml", ".gemini/settings.json"]) {
    expect(world.read(`home/${file}`).replace(/"\/[^"]*"/g, "")).not.toMatch(/agentmux|\/hook/);
  }
});
