import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { expect, test } from "vitest";
import { isOlder, version } from "../../src/shared/version.js";
import { installFakeClaude } from "../support/fake-program.js";
import { until } from "../support/until.js";
import { isAlive, projectRoot, World } from "../support/world.js";
import { crash, expectRefusal } from "./helpers.js";

const runtime = JSON.parse(readFileSync(join(projectRoot, "dist/runtime.json"), "utf8"));

/**
 * Installs this build under another version, in place of what was there, and puts it on the PATH. Its packages are
 * real copies if `isWhole`, so that deleting it leaves nothing that a server could still load.
 */
function install(world, as, { folder = join(world.root, "installed"), isWhole = false } = {}) {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(join(folder, "dist"), { recursive: true });
  for (const path of ["bin/agentmux.cjs", "package.json"]) cpSync(join(projectRoot, path), join(folder, path));
  for (const name of readdirSync(join(projectRoot, "dist")).filter((each) => /\.(c?js|json)$/.test(each))) {
    const text = readFileSync(join(projectRoot, "dist", name), "utf8");
    writeFileSync(join(folder, "dist", name), text.replaceAll(`version:"${version}"`, `version:"${as}"`));
  }
  symlinkSync(join(projectRoot, "node_modules"), join(folder, "node_modules"));
  for (const name of isWhole ? ["blessed", "marked", "prismjs", "@xterm/addon-unicode-graphemes"] : []) {
    cpSync(join(projectRoot, "node_modules", name), join(folder, "dist/node_modules", name), { recursive: true });
  }
  rmSync(join(world.bin, "agentmux"));
  symlinkSync(join(folder, "bin/agentmux.cjs"), join(world.bin, "agentmux"));
  return folder;
}

/** What `who` answers through the installed program's `mcp`. */
async function whoOverStdio(world) {
  const { client, call } = await world.mcpOverStdio("ide");
  const { text } = await call("who");
  await client.close();
  return text;
}

test("versions are ordered by their numbers, with a pre-release before its release", () => {
  const ordered = ["0.9.0", "0.10.0-beta.2", "0.10.0-beta.10", "0.10.0", "0.10.1", "1.0.0"];
  expect(ordered.toReversed().sort((a, b) => (isOlder(a, b) ? -1 : 1))).toEqual(ordered);
});

test("every package that is loaded by name is one that a server copies", () => {
  const sources = runtime.files.map((name) => readFileSync(join(projectRoot, "dist", name), "utf8")).join();
  const { dependencies } = JSON.parse(readFileSync(join(projectRoot, "package.json"), "utf8"));
  const loaded = Object.keys(dependencies).filter((name) =>
    new RegExp(`(require\\d*|url\\))\\("${name}["/]`).test(sources),
  );
  expect(loaded).toContain("blessed");
  // Ajv writes such a call into the code that it generates, and never runs it.
  expect(loaded.filter((name) => !runtime.packages.includes(name) && !name.startsWith("ajv"))).toEqual([]);
});

test("a room works on when its program is deleted, and restart moves it with its agents and terminals", async () => {
  const world = new World();
  const fakeOf = installFakeClaude(world);
  const old = install(world, "1.9.0", { isWhole: true });
  await world.run("up", "claude", "--detach", "--no-console", "--env", "API_KEY=in-no-file", "--cmd", "cat");
  const agent = await fakeOf("claude");
  const { pid, room, mcpUrl } = await world.json("status");
  rmSync(old, { recursive: true });
  install(world, "1.10.0", { folder: join(world.root, "newer") });

  // Each of these loads a part of the old server for the first time.
  const gap = "1.9.0, which is older than the installed 1.10.0";
  const terminal = await world.open(["attach"], { cols: 200 });
  agent.start();
  await world.run("focus", "console");
  const { call } = await world.mcp(agent.env);
  expect(await call("say", { text: "**bold** 👩‍👩‍👧\n```rust\nfn main() {}\n```" })).toMatchObject({ isError: false });
  await terminal.shows("fn main()");
  expect(terminal.text()).not.toContain("**");
  await agent.useTool("Bash", { command: "touch made" });
  world.write("repo/made", "new\n");
  await call("stick_pass", { status: "done", next_action: "none" });
  expect(await world.run("diff")).toContain("+new");
  await world.run("split", "cat");
  await world.receipt((await world.json("say", "@claude hello")).id, "claude", "delivered");
  await world.run("wait", "claude", "--until", "idle");
  expect(await world.run("status")).toContain(gap);
  expect(await whoOverStdio(world)).toContain("claude");
  await expectRefusal(world, ["focus", "nobody"], 1, gap);
  await (await world.open(["attach"], { cols: 200, env: { AGENTMUX_RELAY: "1" } })).shows(
    "The room runs agentmux 1.9.0",
  );
  await world.run("focus", "console");
  terminal.type("/restart --yes\r");
  await terminal.shows("Nothing was ended");
  expect(isAlive(agent.pid)).toBe(true);

  expect(await world.run("restart")).toMatch(/runs agentmux 1.10.0.\ncat was not run again/);
  const resumed = await fakeOf("claude");
  expect(resumed.args.join(" ")).toContain("--resume own-conversation");
  expect(resumed.env.API_KEY).toBe("in-no-file");
  expect(resumed.env).not.toHaveProperty("AGENTMUX_HANDED");
  expect([pid, agent.pid].filter(isAlive)).toEqual([]);
  await terminal.shows("Restored", "fn main()");
  await until(async () => (await world.json("status")).clients === 2);
  const next = await world.json("status");
  expect(next).toMatchObject({ version: "1.10.0", mcpUrl });

  // From a pane of the room, whose shell ends on the way.
  await world.run("type", "shell", "agentmux restart --yes\r");
  await fakeOf("claude");
  // Its turn comes after the restart's own `up`, which would log the crash.
  await world.run("up", "--detach");
  const copies = () => readdirSync(join(world.rooms, "../programs", room));
  const killed = await crash(world);
  // Where nobody reaps the dead server, only its copy's age tells that it is stale.
  utimesSync(join(world.rooms, "../programs", room, `${killed.pid}`), 0, 0);
  await world.run("up", "--detach");
  await until(() => !copies().includes(`${killed.pid}`) && copies().length === 1);
  await world.run("down");
  expect(copies()).toEqual([]);
});

test("an older client is named, and a restart that cannot succeed ends nothing", async () => {
  const world = new World();
  world.env.AGENTMUX_ROOM = "r";
  await world.run("up", "--detach", "--cmd", "cat");
  const { panes } = await world.json("status");
  world.settings("scrollback = = 1");
  await expectRefusal(world, ["restart"], 1, /Nothing was ended.*config.toml:1/);
  world.settings("");
  const older = install(world, "0.0.1");
  expect(await world.run("status")).toContain("This agentmux is 0.0.1, which is older");
  expect(await whoOverStdio(world)).toContain("cat");
  await expectRefusal(world, ["restart"], 1, /Nothing was ended: agentmux 0.0.1 .* is older/);
  await expectRefusal(world, ["who", "-r", "another"], 1, /is not running.*with -r: r\n$/);
  rmSync(join(older, "node_modules"));
  await expectRefusal(world, ["restart"], 1, /Nothing was ended.*cannot start. Cannot find/);

  const answerTo = async (opening) => {
    const socket = connect(join(world.rooms, "r/server.sock"));
    socket.write(`${JSON.stringify({ input: {}, ...opening })}\n`);
    for await (const line of createInterface(socket)) return socket.destroy() && JSON.parse(line);
  };
  expect((await answerTo({ protocol: 2, version: "99.0.0", attach: "new shape" })).failure.message).toMatch(
    /older than the installed 99.0.0.*agentmux restart/,
  );
  expect((await answerTo({ protocol: 0, command: "who" })).failure.message).toContain("This agentmux is older");
  expect((await answerTo({ protocol: 2, command: "status" })).result.panes).toEqual(panes);
});
