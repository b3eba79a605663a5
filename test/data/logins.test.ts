import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { addStandIn, crash, expectRefusal, launchOf } from "../end-to-end/helpers.js";
import { World } from "../support/world.js";

/** The world's own login is a bare one, as cron's is. */
function desktopOf(world) {
  const env = { XDG_DATA_HOME: join(world.root, "data"), XDG_CONFIG_HOME: join(world.root, "config") };
  const json = async (...args) => {
    const { code, stdout, stderr } = await world.attempt(["--json", ...args], { env });
    expect(code, stderr).toBe(0);
    return JSON.parse(stdout);
  };
  return { env, json };
}

test("a login without the XDG variables finds, restores and renames the room of one with them", async () => {
  const world = new World();
  const desktop = desktopOf(world);
  addStandIn(world);
  world.write("config/agentmux/config.toml", world.read("home/.config/agentmux/config.toml"));
  world.settings("");
  world.write("repo/agentmux.toml", "scrollback = 77\n");
  await desktop.json("trust");
  const { room } = await desktop.json("up", "--detach", "standin");
  await launchOf(world, "standin");

  await world.run("say", "--quiet", "from ssh");
  expect((await world.json("ls")).rooms).toMatchObject([{ room }]);
  await crash(world);
  rmSync(join(world.home, "standin.env"));
  expect(await world.json("up", "--detach")).toMatchObject({ room, started: ["standin"] });
  expect(await launchOf(world, "standin")).toContain(`XDG_DATA_HOME=${desktop.env.XDG_DATA_HOME}\n`);
  expect(await world.run("config", "show", "scrollback")).toContain("77");

  const apart = { env: { AGENTMUX_DATA_DIR: join(world.root, "apart") } };
  await expectRefusal(world, ["status"], 1, "is not running", apart);
  await expectRefusal(world, ["status"], 1, "is not running", { env: { XDG_DATA_HOME: join(world.root, "third") } });

  await world.run("down");
  await world.run("room", "rename", "api");
  expect(await world.run("export")).toMatch(/^# Room api\n.*from ssh/s);
  expect([readdirSync(join(world.root, "data/agentmux/rooms")), existsSync(world.rooms)]).toEqual([["api"], false]);
});

test("a login with the XDG variables goes on with the room of one without, and with what was trusted there", async () => {
  const world = new World();
  const desktop = desktopOf(world);
  world.write("repo/agentmux.toml", '[commands]\nreader = "cat"\n');
  await world.run("trust");
  await world.run("up", "--detach");
  await world.run("say", "from ssh");
  expect((await desktop.json("status")).pid).toBe((await world.json("status")).pid);
  await desktop.json("down");
  expect(await desktop.json("up", "--detach")).toMatchObject({ started: ["reader"] });
  expect(await world.run("history")).toContain("from ssh");
  expect(existsSync(desktop.env.XDG_DATA_HOME)).toBe(false);
});
