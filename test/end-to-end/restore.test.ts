import { mkdirSync, readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { installFakeClaude } from "../support/fake-program.js";
import { until } from "../support/until.js";
import { isAlive, World } from "../support/world.js";
import { addStandIn, crash, expectRefusal, launchOf } from "./helpers.js";

const resumed = ({ args }) => (args.includes("--resume") ? args[args.indexOf("--resume") + 1] : undefined);

/** Starts a fake, and has it take one message into the conversation of that name. */
async function converse(world, fakeOf, name, conversation = `of-${name}`) {
  const fake = Object.assign(await fakeOf(name), { conversation });
  fake.start();
  await world.receipt((await world.json("say", `@${name} hello ${name}`)).id, name, "delivered");
  await world.run("wait", name, "--until", "idle");
  return fake;
}

test("after kill -9 each agent has its own flags, folder and conversation, and only its unread mail", async () => {
  const world = new World();
  const fakeOf = installFakeClaude(world);
  const api = join(world.repo, "api");
  mkdirSync(api);
  const flags = ["--args", "a=--verbose 'two words'", "--model", "b=opus", "--env", "b=MOOD=calm", "--dir", "c=api"];
  await world.run("up", "claude:a", "claude:b", "claude:c", "--detach", ...flags, "--cmd", "echo ran >> runs; cat");
  await Promise.all([converse(world, fakeOf, "a"), converse(world, fakeOf, "b"), fakeOf("c")]);
  await until(() => world.read("repo/runs"));
  await world.run("pause", "b");
  await world.run("stick", "pass", "--to", "c");
  const { id } = await world.json("say", "@b still to read");
  const { room } = await crash(world);

  expect(await world.run("ls")).toContain(`${room} was cut off, with a, b, c, echo. Restore it`);

  // As from cron: in another folder, with nothing of the user's on the PATH but node.
  world.write("cron/README", "");
  renameSync(join(world.bin, "node"), join(world.root, "cron/node"));
  const cron = { cwd: world.home, env: { PATH: `${world.root}/cron:/usr/bin:/bin` } };
  const { stdout } = await world.attempt(["up", "--detach", "-r", room], cron);
  world.env.PATH += `:${world.root}/cron`;
  expect(stdout).toMatch(/a +resumes its conversation\n.*\n +c +starts a new conversation\n +echo +was not run again/);
  const [a, b, c] = await Promise.all(["a", "b", "c"].map(fakeOf));
  expect([a, b, c].map(resumed)).toEqual(["of-a", "of-b", undefined]);
  expect(a.args.slice(-2)).toEqual(["--verbose", "two words"]);
  expect(b.args.join(" ")).toContain("--model opus");
  expect([a, b, c].map(({ env }) => [env.MOOD, env.PWD])).toEqual([
    [undefined, world.repo],
    ["calm", world.repo],
    [undefined, api],
  ]);

  b.start();
  await world.receipt(id, "b", "queued", "paused");
  await world.run("resume", "b");
  await world.receipt(id, "b", "delivered");
  expect(b.contexts.join()).toContain("still to read");
  expect(b.contexts.join()).not.toContain("hello b");

  const { sticks, panes } = await world.json("status");
  expect(sticks).toMatchObject([{ checkout: world.repo, holder: null }]);
  expect((await world.json("turns")).turns).toMatchObject([{ holder: "c", ending: "broken" }]);
  expect(panes.at(-1)).toMatchObject({ name: "echo", pid: null, exitCode: null });
  expect(world.read("repo/runs")).toBe("ran\n");
  await world.run("respawn", "echo");
  await until(() => world.read("repo/runs") === "ran\nran\n");
});

test("agentmux offers to restore, and the windows come back as they were arranged", async () => {
  const world = new World();
  addStandIn(world);
  world.write("repo/deep/file", "");
  const first = await world.open(["up", "standin:ann", "--cmd", "echo ran >> runs; cat"]);
  await world.run("split", "ann", "--toward", "right");
  await world.run("resize", "right", "7", "--pane", "ann");
  await world.run("type", "shell", "cd deep\r");
  await world.run("window", "new", "logs");
  await world.run("window", "select", "0");
  await world.run("focus", "echo");
  await world.run("wait", "ann", "--until", "idle");
  const borders = (terminal) =>
    terminal
      .lines()
      .flatMap((line, y) => [...line.matchAll(/[━─] \d (\w+)/g)].map((at) => `${at[0]} ${at.index},${y}`));
  await first.shows("━ 3 echo", "0:ann*", "1:logs");
  await until(() => borders(first).length === 4);
  const before = borders(first);
  const saved = () => world.read(`home/.local/share/agentmux/rooms/${readdirSync(world.rooms)[0]}/panes.json`);
  await until(
    () =>
      JSON.parse(saved())
        .panes.find(({ name }) => name === "shell")
        .cwd.endsWith("/deep") && world.read("repo/runs"),
  );
  await crash(world);

  // An offer that a second crash cuts off is made again.
  await (await world.open([])).shows("Restore this room?");
  await crash(world);
  const second = await world.open([]);
  await second.shows("Restore this room?", "4 panes in 2 windows", "waits for Enter: echo ran");
  expect((await world.json("status")).panes).toEqual([]);
  second.type("\r");
  await second.shows("Restored", /echo +not started/, "1:logs", "Enter starts");
  await until(
    () => `${borders(second)}` === `${before}`,
    () => `${before} on this screen:\n${second.text()}`,
  );
  await world.run("type", "shell", "pwd\r");
  await world.paneShows("shell", `${world.repo}/deep`);
  expect(world.read("repo/runs")).toBe("ran\n");
  second.type("\r");
  await until(() => world.read("repo/runs") === "ran\nran\n");
});

test("after down an agent that is named again resumes, unless it is to start afresh", async () => {
  const world = new World();
  const fakeOf = installFakeClaude(world);
  await world.run("up", "claude:a", "claude:b", "claude:twin", "--detach");
  await Promise.all([
    converse(world, fakeOf, "a"),
    converse(world, fakeOf, "b"),
    converse(world, fakeOf, "twin", "of-b"),
  ]);
  await world.run("down");

  const declining = await world.open([]);
  await declining.shows("When it went down");
  declining.type("\x1b");
  await declining.shows("Welcome to agentmux");
  await world.run("down");

  expect((await world.json("up", "claude:a", "--detach")).started).toEqual(["a"]);
  expect(resumed(await fakeOf("a"))).toBe("of-a");
  await expectRefusal(world, ["up", "--detach", "--fresh"], 1, "respawn NAME --fresh");
  await world.run("down");
  await world.run("up", "claude:b", "claude:twin", "--detach");
  expect([resumed(await fakeOf("b")), resumed(await fakeOf("twin"))]).toEqual(["of-b", undefined]);
  await world.run("down");
  expect((await world.json("up", "--detach", "--fresh")).started).toEqual(["b", "twin"]);
  expect(resumed(await fakeOf("b"))).toBeUndefined();
  await world.run("close", "b");
  await world.run("up", "claude:b", "--detach");
  expect(resumed(await fakeOf("b"))).toBeUndefined();
  expect(await world.run("history")).toContain("hello a");
});

test("what cannot resume is named and keeps its place, and no secret is stored", async () => {
  const world = new World();
  addStandIn(world);
  mkdirSync(join(world.repo, "gone"));
  world.env.WORK_KEY = "from-the-login";
  const keys = ["--env", "paid=API_KEY=from-the-login", "--env", "typed=API_KEY=typed-once"];
  await world.run("up", "standin:paid", "standin:typed", "standin:lost", "--detach", "--dir", "lost=gone", ...keys);
  const launches = await Promise.all(["paid", "typed", "lost"].map((name) => launchOf(world, name)));
  const { room } = await crash(world);
  const saved = world.read(`home/.local/share/agentmux/rooms/${room}/panes.json`);
  expect(saved).toContain("API_KEY");
  for (const secret of ["from-the-login", "typed-once", /AGENTMUX_TICKET=(.*)/.exec(launches[0])[1]])
    expect(saved).not.toContain(secret);

  for (const path of ["repo/gone", "home/paid.env", "home/typed.env", "home/lost.env"])
    rmSync(join(world.root, path), { recursive: true });
  await world.run("up", "--detach");
  await crash(world);
  expect(await world.json("up", "--detach")).toMatchObject({
    started: ["paid"],
    restored: [
      { name: "paid", outcome: "new", text: expect.stringContaining("has no resume_args") },
      { name: "typed", outcome: "waiting", text: expect.stringContaining("lacks API_KEY") },
      { name: "lost", outcome: "waiting", text: expect.stringContaining("There is no folder") },
    ],
  });
  expect(await launchOf(world, "paid")).toContain("\nAPI_KEY=from-the-login\n");
  expect((await world.json("attention")).needs.map(({ pane }) => pane)).toEqual(["typed", "lost"]);
  await expectRefusal(world, ["respawn", "lost"], 1, "There is no folder");
  mkdirSync(join(world.repo, "gone"));
  await world.run("respawn", "lost");
  expect(await launchOf(world, "lost")).toContain(`${world.repo}/gone\n`);
  await world.run("up", "standin:typed", "--detach", "--env", "API_KEY=typed-again");
  expect(await launchOf(world, "typed")).toContain("\nAPI_KEY=typed-again\n");
});

test("an agent that was started by hand comes back, and a damaged record is set aside", async () => {
  const world = new World();
  const fakeOf = installFakeClaude(world);
  await world.run("up", "--detach");
  await world.run("type", "shell", "agentmux exec claude:guest --verbose\r");
  await converse(world, fakeOf, "guest");
  const { pid, room } = await world.json("status");
  // As at a shutdown.
  process.kill(pid, "SIGTERM");
  await until(() => !isAlive(pid));
  await world.run("up", "--detach");
  const guest = await fakeOf("guest");
  expect([resumed(guest), guest.args.at(-1)]).toEqual(["of-guest", "--verbose"]);

  await world.run("down");
  world.write(`home/.local/share/agentmux/rooms/${room}/panes.json`, '{"format":1,"pan');
  const [, kept] = /were not restored. They are kept in (.*)/.exec(await world.run("up", "--detach"));
  expect(world.read(kept.slice(world.root.length))).toBe('{"format":1,"pan');
});

test("an agent that outlives a killed server is ended before its successor starts, and down ends all the rest", async () => {
  const world = new World();
  addStandIn(world);
  const deaf = (name) => `sh -c 'trap "" HUP TERM; echo $$ > ${world.home}/${name}.pid; exec sleep 600'`;
  const pidOf = async (name) => Number(await until(() => world.read(`home/${name}.pid`)));
  const script = world.read("bin/standin");
  world.write("bin/standin", `#!/bin/sh\nexec ${deaf("agent")}\n`, 0o755);
  await world.run("up", "standin", "--detach", "--cmd", `${deaf("job")} & cat`);
  const [agent, job] = await Promise.all(["agent", "job"].map(pidOf));
  await crash(world);
  expect([agent, job].map(isAlive)).toEqual([true, true]);
  world.write("bin/standin", script, 0o755);
  await world.run("up", "--detach");
  expect([agent, job].map(isAlive)).toEqual([false, true]);

  const detached = `node -e 'require("child_process").spawn("sh", ["-c", process.argv[1]], { detached: true, stdio: "ignore" }).unref()'`;
  world.write("bin/daemon", `#!/bin/sh\nexec ${deaf("daemon")}\n`, 0o755);
  await world.run("add", "--cmd", `${detached} daemon; env -i ${deaf("blank")} & wait`);
  await world.run("split");
  await world.run("type", "shell", "agentmux up -r other --cmd cat\r");
  const others = await Promise.all(["daemon", "blank"].map(pidOf));
  const bystander = await until(
    async () => (await world.json("ls")).rooms.find(({ room }) => room === "other")?.panes[0]?.pid,
  );
  rmSync(world.env.TMPDIR, { recursive: true });
  expect(await world.json("down")).toMatchObject({ survivors: [] });
  expect([job, ...others].filter(isAlive)).toEqual([]);
  expect(isAlive(bystander)).toBe(true);
});

test("after a dropped link, the same command attaches from a smaller terminal, with the draft intact", async () => {
  const world = new World();
  addStandIn(world);
  const up = ["up", "standin", "--cmd", "read go; seq 100000; echo flooded; cat"];
  const dropped = await world.open(up, { cols: 200, rows: 50 });
  await world.run("wait", "standin", "--until", "idle");
  await world.run("type", "standin", "half a sentence");
  const { pid } = await world.json("status");
  dropped.pty.pause();
  await world.run("type", "read", "\r");
  await world.paneShows("read", /^flooded$/m);

  const laptop = await world.open(up, { cols: 80, rows: 24 });
  await laptop.shows("> half a sentence", /^flooded/m, "0 console");
  expect(await world.json("status")).toMatchObject({ pid, clients: 2, panes: [{ state: "draft" }, {}] });
  dropped.pty.resume();
});
