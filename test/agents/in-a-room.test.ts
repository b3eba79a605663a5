// The built program with a fake CLI in a real terminal: what needs processes, and the operator's commands.
import { execFileSync } from "node:child_process";
import { existsSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { unknownMenu } from "../support/fake-claude.js";
import { installFakeClaude } from "../support/fake-program.js";
import { until } from "../support/until.js";
import { World } from "../support/world.js";

async function start(...names) {
  const world = new World();
  const launched = installFakeClaude(world);
  await world.run("up", ...names.map((name) => `claude:${name}`), "--detach");
  const fakes = await Promise.all(names.map(launched));
  for (const fake of fakes) fake.start();
  for (const name of names) await world.run("wait", name, "--until", "idle");
  const say = async (text) => (await world.json("say", text)).id;
  return { world, launched, fakes, say };
}

test("the console shows why mail is held, and the message follows the draft", async () => {
  const { world, fakes, say } = await start("ann");
  const terminal = await world.open(["attach"]);
  terminal.type("\x1b1merge only after");
  await until(() => fakes[0].box === "merge only after");
  const id = await say("@ann news");
  await terminal.shows("ann has a draft");
  terminal.type("\r");
  await world.receipt(id, "ann", "delivered");
  expect(fakes[0].prompts).toEqual(["merge only after", "[agentmux] 1 new message"]);
});

test("a CLI that fails at its start leaves its pane, with its words, its exit code and the way to restart", async () => {
  const world = new World();
  world.write("bin/claude", "#!/bin/sh\necho 'no such login'\nexit 1\n", 0o755);
  const terminal = await world.open(["up", "claude", "--cmd", "no-such-program"]);
  await terminal.shows(
    "no such login",
    /no-such-program.*not found/,
    /claude.* exited.* 1\b/,
    /exited.* 127/,
    /restart/i,
  );
  const { id } = await world.json("say", "@claude news");
  await world.receipt(id, "claude", "queued", "claude has exited");
});

test("mail unconfirmed at an exit is offered again as a repeat, in the resumed conversation", async () => {
  const { world, launched, fakes, say } = await start("ann");
  fakes[0].model = () => undefined;
  const id = await say("@ann news");
  await until(() => fakes[0].contexts.length > 0);
  fakes[0].exit();
  await world.receipt(id, "ann", "queued", "ann has exited");
  await world.run("respawn", "ann");
  const again = await launched("ann");
  again.start();
  await world.receipt(id, "ann", "delivered");
  expect(again.args.join(" ")).toContain("--resume own-conversation");
  expect(again.contexts).toEqual([expect.stringMatching(/ repeat>\n@ann news/)]);
});

test("the shell that gets the terminal back from a stopped CLI is not typed into", async () => {
  const world = new World();
  const launched = installFakeClaude(world);
  await world.run("up", "--detach", "--cmd", "cat");
  const { pane } = await world.json("split", "cat");
  // With no prompt and no notice from the shell, the screen still looks like the idle CLI's.
  await world.run("type", pane, "PS1=; exec 2>/dev/null; agentmux exec claude; touch stopped\r");
  const fake = await launched("claude");
  fake.start();
  await world.run("wait", "claude", "--until", "idle");
  const group = execFileSync("ps", ["-o", "pgid=", "-p", `${fake.pid}`]);
  process.kill(-Number(group), "SIGSTOP");
  await until(() => existsSync(`${world.repo}/stopped`));
  const { id } = await world.json("say", "@claude news");
  await world.receipt(id, "claude", "queued", "is not in the foreground");
  expect(await world.run("capture", "claude")).not.toContain("[agentmux]");
});

test("pause keeps mail and resume sends it, with nobody attached and no hook at the end of a turn", async () => {
  const { world, fakes, say } = await start("ann");
  const [ann] = fakes;
  ann.model = () => undefined;
  await say("@ann work");
  await world.run("wait", "ann", "--until", "working");
  expect(await world.run("pause")).toContain("Paused: ann. Still working: ann");
  ann.model = () => "";
  ann.rest();
  const id = await say("@ann news");
  await world.receipt(id, "ann", "queued", "ann is paused");
  expect(ann.prompts).toHaveLength(1);
  expect(await world.run("resume")).toContain("Mail waits for ann");
  await world.receipt(id, "ann", "delivered");
});

test("attention lists permission prompts with their commands, oldest first, and wake and interrupt leave them alone", async () => {
  const { world, fakes, say } = await start("ann", "bob", "cy");
  const [ann, bob, cy] = fakes;
  await bob.askPermission("rm -rf build");
  await world.run("wait", "bob", "--until", "blocked");
  await ann.askPermission("git push --force");
  await world.run("wait", "ann", "--until", "blocked");
  cy.show(unknownMenu);
  await world.run("wait", "cy", "--until", "unknown");
  await world.receipt(await say("@everyone news"), "cy", "queued", "unknown screen");
  await until(async () => (await world.run("attention")).includes("/wake cy"));
  expect(await world.run("attention")).toMatch(/bob +asks: rm -rf build\n.*ann +asks: git push --force\n.*\/wake cy/);
  expect(await world.run("wake", "ann")).toContain("ann is blocked by a dialog");
  expect(await world.run("interrupt", "ann")).toContain("no key was sent");
  expect(fakes.map(({ input }) => input)).toEqual(["", "", ""]);
});

test("a pause shows on the border, and a note to the operator wakes nobody", async () => {
  const { world } = await start("ann");
  const terminal = await world.open(["attach"]);
  terminal.type("@operator note to self\r");
  const note = await until(async () => (await world.json("history")).messages[0]);
  expect(note.receipts).toEqual([]);
  terminal.type("/pause\r");
  await terminal.shows(/ann +idle paused/, "held until /resume");
});

test("wait counts an agent as idle only when no wake is on its way, and up restarts one that has exited", async () => {
  const { world, launched, fakes, say } = await start("ann");
  // The CLI does not read its input, so its screen stays idle.
  fakes[0].stopReading();
  await say("@ann job");
  const { code, stderr } = await world.attempt(["wait", "ann", "--until", "idle", "--timeout", "0"]);
  expect([code, stderr]).toEqual([1, expect.stringContaining("has a wake on its way")]);
  fakes[0].exit();
  await world.run("wait", "ann", "--until", "exited");
  expect(await world.json("up", "claude:ann", "--detach")).toMatchObject({ started: ["ann"] });
  await launched("ann");
});

test("instructions that are no plain file, or link out of the checkout, are left out and hang nothing", async () => {
  const world = new World();
  world.write("repo/.agentmux/providers/other.md", "");
  execFileSync("mkfifo", [`${world.repo}/.agentmux/instructions.md`]);
  symlinkSync(world.write("home/secret", "private words"), `${world.repo}/.agentmux/providers/claude.md`);
  const shown = await world.run("instructions", "show", "--provider", "claude");
  expect(shown).toMatch(/no plain file.*links out of the checkout/s);
  expect(shown).not.toContain("private words");
});

test("a notify command does not get the ticket of the room that this one was started from", async () => {
  const world = new World();
  world.settings(`notify_command = 'agentmux attention > "$HOME/needs"'`);
  const env = { AGENTMUX_ROOM: "outer", AGENTMUX_AGENT: "operator", AGENTMUX_TICKET: "of-the-outer-room" };
  await world.attempt(["up", "-r", "inner", "--detach", "--cmd", "cd . && ./dev.sh"], { env });
  await until(() => world.read("home/needs").includes("dev-sh"));
  expect(await world.run("capture", "dev.sh", "-r", "inner")).toContain("not found");
});
