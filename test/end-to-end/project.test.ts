// The project's agentmux.toml, from init and trust to a running team, and settings that change under it.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, test } from "vitest";
import { World } from "../support/world.js";
import { addStandIn, crash, expectRefusal, launchOf } from "./helpers.js";

const panesOf = async (world) => (await world.json("status")).panes.map(({ name }) => name).sort();

test("init's team starts unasked, and a saved layout comes back with its windows, flags and worktree", async () => {
  const world = new World();
  addStandIn(world);
  const identity = ["-c", "user.name=t", "-c", "user.email=t@localhost"];
  execFileSync("git", [...identity, "commit", "-q", "--allow-empty", "-m", "first"], {
    cwd: world.repo,
    env: world.env,
  });
  await world.run("init");
  await expectRefusal(world, ["init"], 1, "exists already");
  const written = world.read("repo/agentmux.toml");
  const below = join(world.write("repo/src/a", ""), "..");
  const up = await world.attempt(["up", "--detach", "--model", "reviewer=big"], { cwd: below });
  expect(up).toMatchObject({ code: 0, stderr: "" });
  expect((await launchOf(world, "reviewer")).split("\n", 3)).toEqual([world.repo, "arg=--model", "arg=big"]);

  await world.run("add", "standin:side", "--worktree");
  await world.run("window", "new", "tools", "--cmd", "cat");
  await world.run("split", "cat", "--toward", "right");
  await world.run("resize", "left", "40");
  await world.run("layout", "save", "Wide");
  const saved = world.read("repo/agentmux.toml");
  expect(saved).toContain('[layouts.wide]\nteam = "standin reviewer side console"\ntools = "cat 30% | shell"\n');
  expect(written.split("\n").filter((line) => !saved.split("\n").includes(line))).toEqual([]);
  const worktree = (await launchOf(world, "side")).split("\n")[0];
  await world.run("down");
  for (const name of ["side", "reviewer"]) rmSync(join(world.home, `${name}.env`));

  const terminal = await world.open(["up", "--layout", "wide"]);
  await terminal.shows("0:team*", "1:tools");
  expect(await launchOf(world, "reviewer")).toContain("arg=big");
  expect((await launchOf(world, "side")).split("\n")[0]).toBe(worktree);
  await world.run("layout", "save", "wide");
  expect(world.read("repo/agentmux.toml")).toBe(saved);
});

test("a cloned file starts nothing until the operator trusts it, and a member cannot", async () => {
  const world = new World();
  const file = `[commands]\nplanted = "cat"\n[layouts]\ndefault = "planted"\nboth = "planted | shell"\n`;
  world.write("repo/agentmux.toml", file);
  await expectRefusal(
    world,
    ["up", "--detach"],
    1,
    "agentmux.toml is not trusted yet. Read it, then run: agentmux trust",
  );
  const named = await world.attempt(["up", "--detach", "--cmd", world.member("ada")]);
  expect(named).toMatchObject({ code: 0, stderr: expect.stringContaining("is not trusted yet") });
  const env = await world.variablesOf("ada");
  await expectRefusal(world, ["trust", "-r", "another"], 1, "Only the operator may run trust", { env });
  const renamed = { env: { ...env, AGENTMUX_AGENT: "operator" } };
  await expectRefusal(world, ["trust"], 1, "Only the operator may run trust, and you are ada", renamed);
  await expectRefusal(world, ["up", "--detach", "--layout", "both"], 1, "is not trusted yet");

  expect(await world.run("trust")).toContain('2  planted = "cat"');
  await world.run("up", "--detach", "--layout", "default");
  await world.run("up", "--detach", "--layout", "both");
  expect(await panesOf(world)).toEqual(["ada", "planted", "shell"]);
  await world.run("layout", "save", "now");
  expect(world.read("repo/agentmux.toml")).toContain(
    '[layouts.now]\nada = "ada console"\nplanted = "planted | shell"\n',
  );
  world.write("repo/agentmux.toml", '[commands]\nplanted = "changed"');
  await crash(world);
  await world.run("up", "--detach");
  expect(await world.run("config", "show", "commands.planted")).toMatch(/= "cat" .*has changed/s);
  await world.run("trust", "--revoke");
  expect(await world.json("config", "show", "commands")).toMatchObject({
    settings: [],
    problem: expect.stringContaining("is not trusted yet"),
  });
});

test("at a terminal the file is shown first, and keys follow each edit that is sound and trusted", async () => {
  const world = new World();
  const team = '[commands]\ndev = "cat"\n';
  world.write("repo/agentmux.toml", `operator_name = "Boss"\n${team}`);
  const terminal = world.terminal(["agentmux"]);
  await terminal.shows('3  dev = "cat"', "Trust these 3 lines of agentmux.toml? [y/N]");
  terminal.type("y\r");
  await terminal.shows("0:dev*");
  await world.run("say", "hello");
  await terminal.shows(/\d\d:\d\d Boss/);

  world.settings('[root_keys]\n"ctrl+t" = "say first binding"');
  await world.run("config", "show");
  terminal.type("\x14");
  await terminal.shows("first binding");
  world.settings('[root_keys]\nC-y = "say second binding"\nmouse = 1');
  await terminal.shows("config.toml:3");
  expect(await world.run("config", "show", "root-keys")).toMatch(
    /^root_keys.Ctrl-t = "say first binding" +# ~\/.config\/agentmux\/config.toml:2\n\n# .*last good settings stay/,
  );

  world.settings("");
  world.write("repo/agentmux.toml", `prefix = "C-a"\n${team}${"\n".repeat(50)}# the end`);
  await terminal.shows("agentmux.toml has changed");
  terminal.type("/trust\r");
  await terminal.shows('+  1  prefix = "C-a"', "Space scrolls");
  terminal.type("y ");
  await terminal.shows("# the end", "y: yes");
  terminal.type("y");
  await terminal.lacks("y: yes");
  expect(await world.run("config", "show", "prefix")).toMatch(/^prefix = "Ctrl-a" +# agentmux.toml:1\n$/);
});

test("the port, a CLI's path and a command's folder come from the settings, and wrong ones are named", async () => {
  const world = new World();
  const other = createServer().listen(0, "127.0.0.1");
  await once(other, "listening");
  const { port } = other.address();
  const program = join(world.root, "tools/mine");
  const settings = `port = ${port}\npaths.standin = "${program}"\n[agents.helper]\nprovider = "standin"\n`;
  addStandIn(world, settings);
  await expectRefusal(world, ["up", "--detach", "helper"], 1, "Correct the setting paths.standin");
  world.write("tools/mine", '#!/bin/sh\nexec standin mine "$@"\n', 0o755);
  await expectRefusal(world, ["up", "--detach", "helper"], 1, `Cannot listen on port ${port}`);
  other.close();
  addStandIn(world, `${settings}[commands]\napi = { run = "cat", dir = "server" }\n[layouts]\napi = "api"\n`);
  const anyPort = { env: { AGENTMUX_PORT: "0" } };
  await expectRefusal(
    world,
    ["up", "--detach", "--layout", "api"],
    1,
    `There is no folder ${world.repo}/server`,
    anyPort,
  );
  // Below the range that the system hands out, so no other test can take it meanwhile.
  const env = { AGENTMUX_PORT: `${10_000 + (process.pid % 20_000)}` };
  expect(await world.attempt(["up", "--detach", "helper"], { env })).toMatchObject({ code: 0, stderr: "" });
  expect(await launchOf(world, "helper")).toMatch(
    new RegExp(`arg=mine[^]*AGENTMUX_URL=http://127.0.0.1:${env.AGENTMUX_PORT}\n`),
  );
});
