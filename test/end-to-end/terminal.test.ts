// However the client ends, the shell that started it gets its terminal back as it was.
import { expect, test } from "vitest";
import { prefix } from "../support/outer-terminal.js";
import { until } from "../support/until.js";
import { World } from "../support/world.js";
import { expectRefusal } from "./helpers.js";

/**
 * No job control and no line editor here, so nothing but agentmux can put the terminal right. After a killed client
 * the server cannot know `brkint`, which means nothing on a PTY.
 */
const script = `stty -brkint; stty -g > "$HOME/before"
sh -c 'echo $$ > "$HOME/client"; exec agentmux attach'
echo "client ended with $?"
while :; do stty -g > "$HOME/now" && mv "$HOME/now" "$HOME/after"; sleep 0.05; done`;

const modesOf = ({ emulator }) => ({ ...emulator.modes, buffer: emulator.buffer.active.type });

const endings = {
  detach: { code: 0, act: ({ terminal }) => terminal.type(`${prefix}d`) },
  SIGTERM: { code: 0, act: ({ client }) => process.kill(client, "SIGTERM") },
  SIGKILL: { code: 137, act: ({ client }) => process.kill(client, "SIGKILL") },
  down: { code: 0, act: ({ world }) => world.run("down") },
  "the server's SIGKILL": { code: 1, act: ({ server }) => process.kill(server, "SIGKILL") },
};

test.each([
  ["opened by the server", {}],
  ["relayed", { AGENTMUX_RELAY: "1" }],
])("a terminal that is %s is restored however the client ends", async (_, env) => {
  const world = new World();
  for (const [ending, { code, act }] of Object.entries(endings)) {
    await world.run("up", "--detach", "--no-console", "--cmd", "cat");
    const { pid: server } = await world.json("status");
    const terminal = world.terminal(["sh", "-c", script], { env });
    const modes = modesOf(terminal);
    await terminal.shows(/ \d+:\S+\*/);
    terminal.type(`typed before ${ending}\r`);
    await terminal.shows(`typed before ${ending}`);
    expect(modesOf(terminal)).not.toEqual(modes);
    world.write("home/after", "");
    await act({ world, terminal, server, client: Number(world.read("home/client")) });
    await until(
      () => terminal.output.includes(`client ended with ${code}`),
      () => `${ending}:\n${terminal.text()}`,
    );
    const state = () => JSON.stringify([modesOf(terminal), world.read("home/after")]);
    const wanted = JSON.stringify([modes, world.read("home/before")]);
    await until(
      () => state() === wanted,
      () => `after ${ending}, ${wanted} and not ${state()}`,
    );
    await terminal.close();
  }
});

test("attaching needs a terminal that is large enough and no pane of that same room", async () => {
  const world = new World();
  const small = world.terminal(["agentmux", "up", "--cmd", "cat"], { cols: 20, rows: 5 });
  expect(await small.exited()).toBe(1);
  expect(small.output).toContain("The terminal is too small: 20x5. Enlarge it to at least 30x8.");
  expect((await world.json("ls")).rooms).toEqual([]);

  await world.run("up", "--detach");
  await expectRefusal(world, ["attach"], 1, "There is no terminal to attach to");
  await world.run("type", "shell", "agentmux attach\r");
  await world.paneShows("shell", "This terminal is a pane of that same room");
});
