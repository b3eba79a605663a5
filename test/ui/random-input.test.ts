import fc from "fast-check";
import { test } from "vitest";
import { prefix } from "../support/outer-terminal.js";
import { until } from "../support/until.js";
import { World } from "../support/world.js";
import { esc, mouse } from "./stage.js";

const arrows = ["A", "B", "C", "D"].flatMap((arrow) => [`\x1b[${arrow}`, `\x1b[1;3${arrow}`]);
const point = fc.record({ x: fc.nat(130), y: fc.nat(40) });
const input = fc.oneof(
  { weight: 4, arbitrary: fc.constantFrom(...'zo;%"{}! cnpl012w[]?mhtaCr', ...arrows).map((key) => prefix + key) },
  { weight: 3, arbitrary: fc.constantFrom(..."qvVyjkG@/漢\r\t", esc, esc, "\x1b0", "\x1b2", "\x1b[5~", ...arrows) },
  // A window is opened first, so that the last pane is never closed.
  fc.constantFrom("x", "x", "R").map((key) => `${prefix}c${prefix}l${prefix}${key}y`),
  fc
    .constantFrom("swap console 1", "join-pane -t 0", "split console", "copy-mode console")
    .map((line) => `${prefix}:${line}\r`),
  fc.tuple(point, point).map(([from, to]) => mouse.drag(from, to)),
  point.chain((at) => fc.constantFrom(mouse.click(at, 2), mouse.wheelUp(at))),
);
const sizes = [
  [120, 35],
  [40, 12],
  [200, 50],
  [12, 3],
  [64, 14],
  [21, 6],
  [80, 24],
];

test("no run of keys, clicks and resizes makes the server log an error or lose the shown window's tab", async () => {
  const world = new World();
  // Random keys must not reach a real shell.
  world.env.SHELL = world.write("bin/idle", "#!/bin/sh\nexec cat\n", 0o755);
  const terminal = await world.open(["up", "--cmd", "one", "--cmd", "two", "--cmd", "three"]);
  const inputs = fc.sample(input, { seed: 2, numRuns: sizes.length * 60 });
  for (const [round, [cols, rows]] of sizes.entries()) {
    terminal.resize(cols, rows);
    const mark = `round-${round}`;
    terminal.type(`${inputs.splice(0, 60).join("")}${esc}${prefix}:window new ${mark}\r`);
    await until(
      async () => (await world.run("window", "list")).includes(mark),
      () => `${mark}:\n${terminal.text()}`,
    );
  }
  await terminal.shows(":round-6*");
});
