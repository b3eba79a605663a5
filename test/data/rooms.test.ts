import { execFileSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { addStandIn, crash, expectRefusal } from "../end-to-end/helpers.js";
import { until } from "../support/until.js";
import { isAlive, World } from "../support/world.js";

test("a renamed room stays its checkout's, with its turns, and a forgotten one leaves only the work", async () => {
  const world = new World();
  const refs = () =>
    execFileSync("git", ["for-each-ref", "refs/agentmux"], { cwd: world.repo, env: world.env, encoding: "utf8" });
  const { room } = await world.json("up", "--detach", "--cmd", "cat");
  await world.run("stick", "take");
  world.write("repo/a.txt", "one line\n");
  await world.run("stick", "pass", "--to", "cat");
  await expectRefusal(world, ["room", "rename", "first"], 1, "is running");
  await expectRefusal(world, ["room", "forget", "--yes"], 1, "is running");
  await world.run("down");

  const before = refs();
  world.write("home/.local/share/agentmux/rooms/taken/server.log", "");
  await expectRefusal(world, ["room", "rename", "taken"], 1, "There is a room taken");
  expect(await world.json("room", "rename", "first")).toEqual({ room: "first", former: room });
  await world.run("room", "rename", "second");
  await expectRefusal(world, ["room", "rename", "second"], 1, "has that name already");
  expect(await world.json("ls", "--all")).toEqual({ rooms: [], down: ["second", "taken"] });
  expect(refs()).not.toBe(before);
  expect(refs().match(/^\w+/gm)).toEqual(before.match(/^\w+/gm));
  expect(await world.json("up", "--detach", "--cmd", "cat")).toMatchObject({ room: "second" });
  expect(await world.run("diff", "1")).toContain("+one line");
  await world.run("down");

  await expectRefusal(world, ["room", "forget"], 1, "Confirm it with --yes");
  await expectRefusal(world, ["room", "forget", "--yes", "-r", "secnod"], 1, "Did you mean -r second?");
  await world.run("room", "forget", "--yes");
  expect([readdirSync(world.rooms), refs(), existsSync(`${world.repo}/a.txt`)]).toEqual([["taken"], "", true]);
  await expectRefusal(world, ["logs"], 1, `There is no room ${room}`);
});

test.each([
  ["rename", "other"],
  ["forget", "--yes"],
])("room %s ends an agent that outlived a crash", async (...words) => {
  const world = new World();
  addStandIn(world);
  world.write("bin/standin", `#!/bin/sh\ntrap "" HUP; echo $$ > "$HOME/pid"; exec sleep 600\n`, 0o755);
  await world.run("up", "standin", "--detach");
  const orphan = Number(await until(() => world.read("home/pid")));
  await crash(world);
  expect(isAlive(orphan)).toBe(true);
  await world.run("room", ...words);
  expect(isAlive(orphan)).toBe(false);
});
