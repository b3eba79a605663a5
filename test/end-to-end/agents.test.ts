// Starting agents and setting them up, with a stand-in CLI that the settings add.
import { join } from "node:path";
import { expect, test } from "vitest";
import { until } from "../support/until.js";
import { World } from "../support/world.js";
import { addStandIn, expectRefusal, launchOf, paneNamed } from "./helpers.js";

const argsIn = (launch) => [...launch.matchAll(/^arg=(.+)$/gm)].map(([, arg]) => arg);

test("each agent gets its own arguments, model, variables, folder and role, with flags above settings", async () => {
  const world = new World();
  addStandIn(
    world,
    `[agents.standin]\nmodel = "small"\nenv = { SHARED = "all" }\n
     [agents.bob]\nargs = ["--saved"]\ndir = "~/elsewhere"\nenv = { OWN = "bob" }\n`,
  );
  world.write("home/elsewhere/file", "");
  world.write("repo/web/file", "");
  world.write("repo/.agentmux/roles/tester.md", "Write the test first.");
  await world.run(
    ...["up", "--detach", "standin:ada", "standin:bob", "standin", "standin", "--args", "ada=--say 'two words' $HOME"],
    ...["--model", "ada=large", "--env", "ada=OWN=a=b", "--dir", "ada=web", "--role", "ada=tester", "--args", "bob=-x"],
  );
  const [ada, bob] = [await launchOf(world, "ada"), await launchOf(world, "bob")];
  expect(argsIn(ada)).toEqual(["--model", "large", "--say", "two words", "$HOME"]);
  expect(argsIn(bob)).toEqual(["--model", "small", "--saved", "-x"]);
  expect(ada.split("\n")).toEqual(expect.arrayContaining([join(world.repo, "web"), "OWN=a=b", "SHARED=all"]));
  expect(bob.split("\n")).toEqual(expect.arrayContaining([join(world.home, "elsewhere"), "OWN=bob", "SHARED=all"]));
  expect(ada).toMatch(/You are "ada", the tester,.*Write the test first\./s);
  expect(bob).not.toContain("Write the test first.");
  const { panes, sticks } = await world.json("status");
  expect(panes.map(({ name }) => name)).toEqual(["ada", "bob", "standin", "standin-2"]);
  expect(sticks.map(({ checkout }) => checkout)).toEqual([world.repo, join(world.home, "elsewhere")]);
});

test("exec makes a shell pane an agent's until the CLI exits, and takes the CLI with it when it is ended", async () => {
  const world = new World();
  addStandIn(world);
  await world.run("up", "--detach");
  await world.run("type", "shell", 'agentmux exec standin:ada --json -r x; echo "code $?"\r');
  expect(argsIn(await launchOf(world, "ada"))).toEqual(["--json", "-r", "x"]);
  await world.run("say", "@ada hello");
  await until(() => world.read("home/ada.mail").includes("@ada hello"));
  await world.paneShows("ada", "ready");
  await world.run("type", "ada", "quit\r");
  await world.paneShows("shell", "code 7");
  expect(await paneNamed(world, "shell")).toMatchObject({ provider: null });
  await expect(world.mcp(await world.variablesOf("ada"))).rejects.toMatchObject({ code: 401 });
  await expectRefusal(world, ["say", "@ada still there?"], 1, "Nobody here is called @ada");

  await world.run("type", "shell", 'agentmux exec standin:bob; echo "code $?"\r');
  process.kill(Number(/^PARENT=(\d+)/m.exec(await launchOf(world, "bob"))[1]), "SIGTERM");
  await world.paneShows("shell", "code 143");
  await world.run("type", "shell", 'echo "shell has" "the keys"\r');
  await world.paneShows("shell", "shell has the keys");
});

test("instructions come in layers, and an edit reaches a running agent once, with its next wake", async () => {
  const world = new World();
  addStandIn(world);
  world.write("home/.config/agentmux/instructions.md", "\ufeffMine.\r\n");
  world.write("repo/.agentmux/providers/standin.md", "For this CLI.");
  world.write("home/.config/agentmux/providers/standin.md/a-folder", "");
  expect(await world.run("instructions", "show", "--provider", "standin")).toMatch(
    /^# built in\n.*\n\nMine\.\n.*standin\.md was left out: it is no plain file.*For this CLI\.\n$/s,
  );
  await world.run("up", "--detach", "standin:ada");
  expect(await launchOf(world, "ada")).toContain("Mine.");

  const edit = ["instructions", "edit", "--project"];
  await expectRefusal(world, edit, 1, "Set EDITOR", { env: { EDITOR: "false" } });
  await world.attempt(edit, { env: { EDITOR: "echo Use tabs. >" } });
  expect(world.read("repo/.agentmux/instructions.md")).toBe("Use tabs.\n");
  for (const text of ["@ada first", "@ada second"]) {
    await world.run("say", text);
    await until(() => world.read("home/ada.mail").includes(text));
  }
  expect(world.read("home/ada.mail").match(/Use tabs|first|second/g)).toEqual(["Use tabs", "first", "second"]);
});

test("detect judges a recording of a pane as the room judged it", async () => {
  const world = new World();
  addStandIn(world);
  await world.run("up", "--detach", "standin:ada");
  await world.run("wait", "ada", "--until", "idle");
  const recording = world.run("record", "ada", "bug.cast", "--seconds", "600");
  await until(() => world.read("repo/bug.cast"));
  await world.run("type", "ada", "quit");
  await world.run("wait", "ada", "--until", "draft");
  await world.run("press", "ada", "Enter");
  expect(await recording).toContain(`Wrote ${world.repo}/bug.cast`);
  const { markers } = await world.json("detect", "standin", "bug.cast");
  expect(markers[0]).toMatchObject({ time: expect.any(Number), label: "idle", state: "idle", wakeable: true });
  expect(markers.find(({ label }) => label === "draft")).toMatchObject({ state: "draft", wakeable: false });
  await expectRefusal(world, ["record", "ada", "bug.cast"], 1, "exists. Name another file");
  await expectRefusal(world, ["detect", "standin", "missing.cast"], 1, "Cannot read");
});

test("doctor reports on the machine, a running room and each CLI, and fails only for what stops agentmux", async () => {
  const world = new World();
  addStandIn(world);
  world.write("bin/claude", "#!/bin/sh\necho '0.0.1 (a stand-in)'\n", 0o755);
  await world.run("up", "--detach");
  const found = (checks) => Object.fromEntries(checks.map(({ name, verdict, notes }) => [name, `${verdict} ${notes}`]));
  expect(found((await world.json("doctor")).checks)).toMatchObject({
    "native modules": expect.stringMatching(/^ok/),
    room: expect.stringMatching(/^ok .*database intact/),
    claude: expect.stringMatching(/^warn 0\.0\.1.*The tested version is/),
    codex: expect.stringMatching(/^note not installed: \S/),
    cursor: expect.stringContaining("Not run against the real program"),
    standin: expect.stringMatching(/^ok 1\.2\.3.*Cannot be steered/),
  });
  world.settings("mouse = 3");
  expect(await world.attempt(["doctor"])).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/^fail +settings .*toml:1/m),
  });
});
