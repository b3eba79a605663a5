import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readlinkSync, realpathSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { until } from "../support/until.js";
import { isAlive, World } from "../support/world.js";
import { crash, expectRefusal, launchOf, paneNamed } from "./helpers.js";

const processLines = () => execFileSync("ps", ["-A", "-ww", "-o", "args="], { encoding: "utf8" }).split("\n");

test("ups at once give one server and one of each pane, and a later up starts only what is new", async () => {
  const world = new World();
  const room = `race-${process.pid}`;
  world.env.AGENTMUX_ROOM = room;
  const up = (...more) => world.json("up", "--detach", "--cmd", "sleep 600", ...more);
  const results = await Promise.all([up(), up(), up()]);
  expect(results.flatMap(({ started }) => started)).toEqual(["sleep"]);
  const { pid, panes } = await world.json("status");
  expect(processLines().filter((line) => line.trim() === `agentmux server ${room}`)).toHaveLength(1);

  expect(await up("--cmd", "sleep 700")).toEqual({ room, started: ["sleep-2"] });
  expect(await world.json("status")).toMatchObject({ pid, panes: [panes[0], { name: "sleep-2" }] });
});

test("a script can read, type, press and wait, and down leaves no process", async () => {
  const world = new World();
  const stubborn = world.write(
    "bin/stubborn",
    "#!/bin/sh\ntrap '' HUP TERM\nsleep 600 &\necho child $!\nwait\n",
    0o755,
  );
  const asker = 'stty size; seq 100; read line; echo "got <$line>"; exit 3';
  await world.run("up", "--detach", "--no-console", "--cmd", asker, "--cmd", stubborn, "--cmd", "cat");
  const status = await world.json("status");
  expect(status).toMatchObject({
    room: expect.stringMatching(/^repo-/),
    mcpUrl: expect.stringMatching(/^http:\/\/127\.0\.0\.1:\d+\/mcp$/),
    panes: ["stty", "stubborn", "cat"].map((name) => ({ name, provider: null, pid: expect.any(Number) })),
    sticks: [{ checkout: world.repo, holder: null, turn: null, queue: [] }],
  });
  expect(await world.run("ls")).toMatch(new RegExp(`^${status.room} +detached +stty stubborn cat +${world.repo}\n$`));
  expect(statSync(join(world.rooms, status.room)).mode & 0o777).toBe(0o700);
  const below = world.write("repo/deep/er/file", "").replace(/file$/, "");
  expect((await world.attempt(["status"], { cwd: below })).stdout).toContain(`Room ${status.room}`);

  await world.paneShows("stty", /^1\n2\n.*\n100$/ms);
  expect(await world.run("capture", "stty")).not.toMatch(/^1$/m);
  await expectRefusal(world, ["wait", "stty", "--until", "exited", "--timeout", "0.1"], 1, "did not become exited");
  const waiting = world.json("wait", "stty", "--until", "exited");
  await world.run("type", "stty", "- é $x");
  await world.run("press", "stty", "Enter");
  expect(await waiting).toEqual({ pane: "stty", state: "exited", exitCode: 3 });
  expect(await world.run("capture", "stty")).toContain("got <- é $x>");
  await expectRefusal(world, ["wait", "stty", "--until", "idle"], 1, "exited with code 3");
  await expectRefusal(world, ["type", "stty", "x"], 1, "respawn stty");

  await world.paneShows("stubborn", /child \d+/);
  const child = Number(/child (\d+)/.exec(await world.run("capture", "stubborn"))[1]);
  await world.run("down");
  expect(status.panes.map(({ pid }) => pid).filter(isAlive)).toEqual([]);
  await until(() => !isAlive(child) && !isAlive(status.pid));
  expect(await world.run("ls")).toContain("No room is running");
});

test("down works from a pane of the room itself, and up can follow at once", async () => {
  const world = new World();
  await world.run("up", "--detach");
  const { pid } = await world.json("status");
  await world.run("type", "shell", "agentmux say kept && agentmux down\r");
  await until(() => !isAlive(pid));
  const again = world.terminal([
    "sh",
    "-ec",
    "agentmux up --detach; agentmux down; agentmux up --detach; agentmux history",
  ]);
  expect(await again.exited()).toBe(0);
  expect(again.text()).toContain("kept");
});

test("after kill -9 the stale socket is no obstacle, and the history, the unread mail and the port are kept", async () => {
  const world = new World();
  const up = () => world.run("up", "--detach", "--cmd", world.member("ada"));
  await up();
  const old = await world.variablesOf("ada");
  await world.run("say", "@ada remember this");
  await world.run("stick", "pass", "--to", "ada");
  const { mcpUrl, room, panes } = await crash(world);
  await until(() => !isAlive(panes[0].pid));
  expect(existsSync(join(world.rooms, room, "server.sock"))).toBe(true);
  await expectRefusal(world, ["status"], 1, `is not running. Start it with: agentmux up -r ${room}`);

  rmSync(join(world.home, "ada.env"));
  await up();
  expect(await world.json("status")).toMatchObject({ mcpUrl, sticks: [{ holder: null }] });
  expect(await world.run("history")).toContain("remember this");
  await expectRefusal(world, ["inbox"], 1, "ticket has expired", { env: old });
  expect((await world.attempt(["inbox"], { env: await world.variablesOf("ada") })).stdout).toContain("remember this");
});

test("a room works under a data path that no socket address can hold, with a name of 64 characters", async () => {
  const world = new World();
  world.env.AGENTMUX_DATA_DIR = join(world.root, "long ".repeat(30), "data");
  const room = "室".repeat(64);
  await world.run("up", "--detach", "-r", room, "--cmd", "agentmux say from inside; cat");
  await until(async () => (await world.run("history", "-r", room)).includes("from inside"));
  expect(readdirSync(join(world.env.AGENTMUX_DATA_DIR, "rooms"))).toEqual([room]);
  await expectRefusal(world, ["status"], 1, `pick a running one with -r: ${room}`);
});

test("a program that cannot start leaves its pane with the command, its output, the code and a restart key", async () => {
  const world = new World();
  const failing = 'echo try >> tries; echo "no" "licence"; exit 1';
  const terminal = await world.open(["up", "--no-console", "--cmd", "missing-tool --flag", "--cmd", failing]);
  await terminal.shows(
    "missing-tool --flag exited with code 127",
    "not found",
    "no licence",
    /exited 1\b/,
    "Enter restarts",
  );
  await world.run("wait", "echo", "--until", "exited");
  await world.run("focus", "echo");
  terminal.type("\r");
  await until(() => world.read("repo/tries") === "try\ntry\n");
});

test("a running pane and a new one both reach the ssh agent of the latest login", async () => {
  const world = new World();
  const [first, second] = ["first.sock", "second.sock"].map((name) => world.write(name, ""));
  const socketOf = async (name) => /^SSH_AUTH_SOCK=(.*)$/m.exec(await launchOf(world, name))[1];
  world.env.AGENTMUX_ROOM = "r";
  await world.attempt(["up", "--detach", "--cmd", world.member("old")], { env: { SSH_AUTH_SOCK: first, TMUX: "x" } });
  expect(readlinkSync(await socketOf("old"))).toBe(first);
  expect(await launchOf(world, "old")).not.toMatch(/^TMUX=/m);
  rmSync(first);
  await world.open(["attach"], { env: { SSH_AUTH_SOCK: second } });
  await world.run("add", "--cmd", world.member("new"));
  expect([realpathSync(await socketOf("old")), realpathSync(await socketOf("new"))]).toEqual([second, second]);
  const visitor = await world.open(["attach"], { env: { SSH_AUTH_SOCK: first } });
  expect(readlinkSync(await socketOf("old"))).toBe(first);
  await visitor.close();
  const link = await socketOf("old");
  await until(() => readlinkSync(link) === second);
  await world.attempt(["up", "--detach", "--cmd", world.member("newest")], { env: { DISPLAY: ":9" } });
  expect(await launchOf(world, "newest")).toMatch(/^DISPLAY=:9$/m);
});

test("a ticket is on no command line and in no file of the room, and dies with its program", async () => {
  const world = new World();
  await world.run("up", "--detach", "--cmd", world.member("ada"), "--cmd", "cat");
  const variables = await world.variablesOf("ada");
  const { AGENTMUX_TICKET: ticket, AGENTMUX_ROOM: room } = variables;
  await (await world.mcp(variables)).call("say", { text: "hello" });
  expect(processLines().filter((line) => line.includes(ticket))).toEqual([]);
  const files = readdirSync(join(world.rooms, room)).filter((name) => name !== "server.sock");
  expect(files).toContain("room.db");
  expect(
    files.filter((name) => world.read(`home/.local/share/agentmux/rooms/${room}/${name}`).includes(ticket)),
  ).toEqual([]);

  rmSync(join(world.home, "ada.env"));
  await world.run("respawn", "ada");
  await expect(world.mcp(variables)).rejects.toMatchObject({ code: 401 });
  const renewed = await world.variablesOf("ada");
  await world.mcp(renewed);
  const { pid } = await paneNamed(world, "ada");
  await world.run("close", "ada");
  await expect(world.mcp(renewed)).rejects.toMatchObject({ code: 401 });
  expect(isAlive(pid)).toBe(false);
});
