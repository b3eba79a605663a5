import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { World } from "../support/world.js";
import { installPacked } from "./packed.js";

test("the packed program plays its demo outside the checkout, with only its declared dependencies", async () => {
  const world = new World();
  const { folder, version } = await installPacked(world);
  expect(readdirSync(folder).filter((name) => ["src", "test", "panes"].includes(name))).toEqual([]);

  expect(await world.run("--version")).toBe(`${version}\n`);
  expect(await world.run("demo")).toMatch(/writer hands the stick to reviewer.*Approved/s);
  expect(await world.run("doctor")).toMatch(/^ok +native modules/m);
  const terminal = await world.open(["up", "--cmd", "cat"]);
  terminal.type("/who\r");
  await terminal.shows("human");
});
