// The stick in the built program, with fake CLIs in real terminals.
import { expect, test } from "vitest";
import { installFakeClaude } from "../support/fake-program.js";
import { until } from "../support/until.js";
import { World } from "../support/world.js";
import { countBells } from "../ui/stage.js";

async function annHolds(world = new World()) {
  const launched = installFakeClaude(world);
  await world.run("up", "claude:ann", "claude:bob", "--detach");
  const [ann, bob] = await Promise.all(["ann", "bob"].map(launched));
  for (const fake of [ann, bob]) {
    fake.model = () => undefined;
    fake.start();
  }
  await ann.begin("work");
  await ann.useTool("Write", { file_path: "half.txt" });
  world.write("repo/half.txt", "half");
  return { world, ann, bob };
}

const triesToWrite = (fake) =>
  fake.hook("PreToolUse", { tool_name: "Bash", tool_input: { command: "echo b > half.txt" } });

async function annHoldsAndBobWaits(given = new World()) {
  const { world, ann, bob } = await annHolds(given);
  const answer = await triesToWrite(bob);
  return { world, ann, bob, refusal: answer.hookSpecificOutput.permissionDecisionReason };
}

test("a second writer is refused by name, and when the holder dies it is told what was left half done", async () => {
  const { world, ann, bob, refusal } = await annHoldsAndBobWaits();
  expect(refusal).toMatch(/ann holds the stick.*half.txt/);
  await world.run("wait", "ann", "--until", "working");
  const takeover = await world.attempt(["stick", "take", "--reason", "mine"], { env: bob.env });
  expect(takeover.stderr).toContain("ann is working, so it keeps the stick");
  ann.exit();
  await until(() => bob.contexts.join().includes('"half.txt"'));
});

test("an automatic handoff names the files that git saw change", async () => {
  const world = new World();
  world.settings("stick_idle_seconds = 1\nstop_guard = false\n");
  const { ann, bob } = await annHoldsAndBobWaits(world);
  await ann.finish("Half of it is there.");
  const handoff = await until(() => bob.contexts.find((text) => text.includes("Automatic handoff")));
  expect(handoff).toMatch(/Half of it is there.*Git says turn 1 changed: half\.txt \(added\)/s);
});

test("one key moves the stick on from a holder at a dialog, and answers nothing in it", async () => {
  const { world, ann, bob } = await annHolds();
  const terminal = await world.open(["attach"], { cols: 200, rows: 50 });
  const bells = countBells(terminal);
  await ann.askPermission("make");
  await terminal.shows("ann needs you");
  await triesToWrite(bob);
  await terminal.shows("H passes the stick");
  expect(bells.count).toBe(1);
  expect(await world.run("attention")).toContain("asks: make. It holds the stick, and bob waits");
  terminal.type("\x1cH");
  await until(() => bob.contexts.join().includes("You now hold the stick"));
  expect(ann.input).toBe("");
});

test("an agent with no pre-tool hook is marked as not guarded once it has company", async () => {
  const world = new World();
  world.settings(`[providers.bare]\ncommand = "cat"\nidle = "^> $"\n`);
  const terminal = await world.open(["up", "bare"], { cols: 200, rows: 50 });
  await terminal.shows("1 bare");
  expect(terminal.lines().join()).not.toContain("not guarded");
  await world.run("add", "bare:other");
  await terminal.shows("bare is not guarded", /2 other.*not guarded/);
});

test("a holder that fails back into its shell shows its exit code, and only a first Enter there resumes it", async () => {
  const world = new World();
  const launched = installFakeClaude(world);
  const terminal = await world.open(["up", "--cmd", "sh", "--no-console"]);
  const fail = async (name) => {
    terminal.type(`OWN=kept agentmux exec claude:${name}\r`);
    const fake = await launched(name);
    fake.model = () => undefined;
    fake.start();
    await fake.begin("work");
    await fake.useTool("Write", { file_path: "half.txt" });
    process.kill(fake.pid, "SIGKILL");
    await terminal.shows(`${name} exited 137 Enter resumes`);
  };
  await fail("ann");
  expect((await world.json("status")).sticks[0].holder).toBe(null);
  terminal.type("e");
  await terminal.lacks("Enter resumes");
  terminal.type("cho $((6 * 7))\r");
  await terminal.shows(/\b42\b/);

  await fail("bob");
  terminal.type("\r");
  const { args, env } = await launched("bob");
  expect([args.join(" "), env.OWN]).toEqual([expect.stringContaining("--resume own-conversation"), "kept"]);
  expect((await world.json("status")).panes.map(({ name }) => name)).toEqual(["sh", "bob"]);
});
