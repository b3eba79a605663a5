import { lstatSync, mkdirSync, readdirSync, readFileSync, readlinkSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { builtInProviders } from "../../providers/index.js";
import { World } from "../support/world.js";
import { expectRefusal } from "./helpers.js";

/** Every path in the home with its mode and its bytes or target, apart from agentmux's own data. */
function snapshot({ home }) {
  const paths = readdirSync(home, { recursive: true }).filter((path) => !path.startsWith(".local"));
  return Object.fromEntries(
    paths.map((path) => {
      const [file, stat] = [join(home, path), lstatSync(join(home, path))];
      return [
        path,
        [stat.mode, stat.isSymbolicLink() ? readlinkSync(file) : stat.isFile() && readFileSync(file, "latin1")],
      ];
    }),
  );
}

/** Each CLI that needs files of its own is on the PATH, as a script that only waits. */
function worldWithClis() {
  const world = new World();
  const programs = builtInProviders.filter(({ setup }) => setup).map(({ programs }) => programs[0]);
  for (const program of [...programs, "curl"])
    world.write(`bin/${program}`, "#!/bin/sh\necho stand-in runs\nexec cat\n", 0o755);
  return world;
}

test("install twice and uninstall leave every byte, link and mode as it was, and --print writes nothing", async () => {
  const world = worldWithClis();
  const mine = '\ufeff{\r\n\t// mine\r\n\t"mcpServers": { "db": {"command": "é"} }\r\n}';
  mkdirSync(join(world.home, ".cursor"));
  symlinkSync(world.write("home/dotfiles/mcp.json", mine, 0o600), join(world.home, ".cursor/mcp.json"));
  world.write("home/.gemini/config/hooks.json", "{}");
  const before = snapshot(world);

  expect(await world.run("install", "--all", "--print")).toMatch(
    /would write .*gemini-extension\.json.*would edit .*mcp\.json/s,
  );
  expect(snapshot(world)).toEqual(before);
  await world.run("install", "--all");
  const installed = snapshot(world);
  expect(world.read("home/dotfiles/mcp.json")).toMatch(/\/\/ mine.*"db".*"agentmux"/s);
  expect((await world.json("install", "--all")).files).toEqual([]);
  expect(await world.run("uninstall", "--all", "--print")).toContain("would remove");
  expect(snapshot(world)).toEqual(installed);
  await world.run("uninstall", "--all");
  expect(snapshot(world)).toEqual(before);
});

test("uninstall keeps what the user has added since", async () => {
  const world = worldWithClis();
  await world.run("install", "cursor");
  const settings = JSON.parse(world.read("home/.cursor/mcp.json"));
  settings.mcpServers.db = { command: "db" };
  world.write("home/.cursor/mcp.json", JSON.stringify(settings, null, 2));
  await world.run("uninstall", "cursor");
  expect(JSON.parse(world.read("home/.cursor/mcp.json"))).toEqual({ mcpServers: { db: { command: "db" } } });
});

test("a file that cannot be edited safely is named and left alone, and does not stop another's removal", async () => {
  const world = worldWithClis();
  for (const [content, cause] of [
    ['{"mcpServers": []}', /mcpServers in .*mcp\.json is not an object/],
    ['{"mcpServers": {"agentmux": {/* mine */}}}', "has another mcpServers.agentmux already"],
    [Buffer.from('{"note": "é"}', "latin1"), "mcp.json is not UTF-8"],
    ['{\n"deny": ["rm"],\n}', "mcp.json:3 is not a valid JSON object"],
  ]) {
    world.write("home/.cursor/mcp.json", content);
    const before = snapshot(world);
    await expectRefusal(world, ["install", "--all"], 1, cause);
    expect(snapshot(world)).toEqual(before);
  }
  const before = snapshot(world);
  await expectRefusal(world, ["up", "--detach", "cursor"], 1, "mcp.json:3");
  await world.run("install", "gemini");
  await world.run("uninstall", "--all");
  expect(snapshot(world)).toEqual(before);
});

test("up offers the install at a terminal, and writes nothing without a yes", async () => {
  const world = worldWithClis();
  await expectRefusal(world, ["up", "--detach", "gemini"], 1, "Agree to them with: agentmux install gemini");
  const answer = async (keys) => {
    const terminal = world.terminal(["agentmux", "up", "gemini"]);
    await terminal.shows("gemini-extension.json", "[y/N]");
    terminal.type(keys);
    return terminal;
  };
  for (const keys of ["\r", "\x03", "\x04"]) expect(await (await answer(keys)).exited()).toBe(1);
  expect(snapshot(world)).toEqual({});
  await (await answer("y\r")).shows("stand-in runs");
  expect(world.read("home/.gemini/extensions/agentmux/gemini-extension.json")).toContain("agentmux");
});

test("files that another version installed are brought up to date at a launch, but deleted ones need a yes", async () => {
  const world = worldWithClis();
  await world.run("install", "cursor");
  const hooks = "home/.cursor/agentmux-plugin/hooks/hooks.json";
  const current = world.read(hooks);
  const file = world.write(hooks, '{ "version": 1, "hooks": {} }\n');
  await world.run("up", "--detach", "cursor");
  expect(world.read(hooks)).toBe(current);
  rmSync(file);
  await expectRefusal(world, ["add", "cursor"], 1, "agentmux install cursor");
});
