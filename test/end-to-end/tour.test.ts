import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { prefix } from "../support/outer-terminal.js";
import { projectRoot, World } from "../support/world.js";

test("the tour goes as its page says", async () => {
  const page = readFileSync(join(projectRoot, "docs/tour.md"), "utf8");
  const [opening, ...commands] = [...page.matchAll(/^agentmux (.* -r tour)/gm)].map(([, line]) => line.split(" "));
  const world = new World();
  const terminal = await world.open(opening, { cols: 200, rows: 50 });
  await terminal.shows("writer delivered", "handoff writer → reviewer", "Approved");
  terminal.type("@reviewer hello\r");
  await terminal.shows('Ask me to "review"');
  terminal.type("\x1b1abc");
  await terminal.shows("❯ abc");
  terminal.type("\x1b0@writer hello\r");
  await terminal.shows("held: writer has a draft");
  terminal.type("\x1b1\x15");
  await terminal.shows('Ask me to "add a greeting"');
  terminal.type(`${prefix}g`);
  await terminal.shows("not written yet");
  terminal.type(`q${prefix}d`);
  expect(await terminal.exited()).toBe(0);

  for (const agent of ["writer", "reviewer"]) await world.run("wait", agent, "--until", "idle", "-r", "tour");
  const printed = {};
  for (const words of commands) printed[words[0]] = await world.run(...words);
  expect(printed).toMatchObject({
    status: expect.stringMatching(/writer.*idle/),
    history: expect.stringContaining("Approved"),
    turns: expect.stringContaining("writer"),
    diff: expect.stringContaining("+  return `Hello"),
    undo: expect.stringContaining("greet.js"),
    search: expect.stringContaining("@writer add a «greeting»"),
  });
});
