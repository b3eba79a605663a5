import { expect, test } from "vitest";
import { cellsOfRow, SideBySide } from "../fidelity/side-by-side.js";
import { until } from "../support/until.js";
import { World } from "../support/world.js";
import { RealAgent } from "./real-agent.js";

// The rest of their screens holds tips and animations that differ from run to run.
const clis = [
  { name: "claude", args: "", ready: "for shortcuts" },
  { name: "codex", args: "-c tui.animations=false", ready: "for shortcuts" },
] as const;

test.each(clis)("$name draws the same prompt for the same keys as it does outside", async ({ name, args, ready }) => {
  const world = new World();
  await RealAgent.install(world, name);
  const command = `${name} ${name === "codex" ? "--no-daemon" : ""} ${args}`;
  const both = await SideBySide.open(world, command, { inside: [name, "--args", `${name}=${args}`] });
  await both.shows(ready);
  await world.run("wait", name, "--until", "idle");
  const steps = [
    ["first 가나다 🙂", "first 가나다 🙂"],
    ["\n", ""],
    ["\x1b[200~second row\x1b[201~", "second row"],
    ["\x1b[D\x1b[D\x1b[D", ""],
    ["\x1b[200~long \x1b[201~", "second long row"],
  ];
  for (const [keys, shown] of steps) {
    const before = [both.outside, both.inside].map(({ output }) => output.length);
    both.type(keys);
    await until(() => [both.outside, both.inside].every(({ output }, index) => output.length > before[index]));
    await both.shows(shown);
  }
  const promptOf = (terminal) => {
    const top = terminal.lines().findIndex((line) => line.includes("first 가나다"));
    return [cellsOfRow(terminal, top), cellsOfRow(terminal, top + 1)];
  };
  await expect.poll(() => promptOf(both.inside), { timeout: 60_000 }).toEqual(promptOf(both.outside));
  expect(
    promptOf(both.inside)[1]
      .map((cell) => cell[0])
      .join(""),
  ).toContain("second long row");
});
