import { expect, test } from "vitest";
import { installFakeClaude } from "../support/fake-program.js";
import { World } from "../support/world.js";
import { command, esc } from "../ui/stage.js";

async function busyRoom() {
  const world = new World();
  const launched = installFakeClaude(world);
  await world.run("up", "claude:ann", "--detach");
  const ann = await launched("ann");
  ann.model = () => undefined;
  ann.start();
  await ann.begin("work");
  await world.run("wait", "ann", "--until", "working");
  return world;
}

test("down in a terminal lists the busy agents, and ends the room only on a yes", async () => {
  const world = await busyRoom();
  for (const [answer, code, roomsLeft] of [
    ["\r", 1, 1],
    ["\x03", 1, 1],
    ["y\r", 0, 0],
  ]) {
    const terminal = world.terminal(["agentmux", "down"]);
    await terminal.shows(/ann +working/, "[y/N]");
    terminal.type(answer);
    expect(await terminal.exited()).toBe(code);
    expect((await world.json("ls")).rooms).toHaveLength(roomsLeft);
  }
});

test("at the command prompt the question is an overlay, where only y agrees", async () => {
  const world = await busyRoom();
  const terminal = await world.open(["attach"]);
  for (const answer of ["\r", esc]) {
    command(terminal, "down");
    await terminal.shows(/ann +working/, "y: yes");
    terminal.type(answer);
    await terminal.shows("Nothing was done.");
  }
  command(terminal, "down");
  await terminal.shows("y: yes");
  terminal.type("y");
  await terminal.shows("is down.");
});
