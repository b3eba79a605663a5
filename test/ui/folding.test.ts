import { test } from "vitest";
import { until } from "../support/until.js";
import { World } from "../support/world.js";
import { command, focusIsOn, mouse, Puppet, placeOf } from "./stage.js";

test("agents that do not fit fold to their borders, until there is room or a layout is picked", async () => {
  const world = new World();
  new Puppet(world, "claude");
  const terminal = await world.open(["up", "claude:ada", "claude:bob", "claude:cy"], { cols: 80, rows: 24 });
  const bordersAt = (...rows) =>
    until(
      () => ["1 ada", "2 bob", "3 cy"].every((title, index) => terminal.lines()[rows[index]].includes(title)),
      () => `borders in rows ${rows}:\n${terminal.text()}`,
    );
  await bordersAt(0, 21, 22);
  terminal.type(mouse.click(await placeOf(terminal, "2 bob")));
  await bordersAt(0, 1, 22);
  terminal.type("\x1c\x1b[B");
  await bordersAt(0, 1, 2);
  terminal.type("\x1b0");
  await focusIsOn(terminal, "console");
  await bordersAt(0, 1, 2);

  terminal.resize(80, 37);
  await bordersAt(0, 12, 24);
  terminal.resize(80, 25);
  await bordersAt(0, 1, 2);
  command(terminal, "layout set even-vertical");
  await bordersAt(0, 8, 16);
});
