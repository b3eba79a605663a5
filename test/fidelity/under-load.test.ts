import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { prefix } from "../support/outer-terminal.js";
import { until } from "../support/until.js";
import { World } from "../support/world.js";

const links = [
  ["opened by the server", {}],
  ["relayed", { AGENTMUX_RELAY: "1" }],
];

test.each(links)("a frozen terminal, %s, stalls nobody and gets the last frame and no backlog", async (_, env) => {
  const world = new World();
  const noise = "while [ ! -e enough ]; do head -c 600000 /dev/urandom | base64 -w 150; done";
  await world.run("up", "--detach", "--no-console", "--cmd", `read line; ${noise}; echo the-end; cat`);
  const frozen = await world.open(["attach"], { env });
  const live = await world.open(["attach"]);
  frozen.pty.pause();
  const sentBefore = frozen.output.length;
  live.type("\r");
  // Each frame is some 6 kB, so this is far more than the kernel holds for a terminal that does not read.
  const backlogBytesMax = 500_000;
  await until(() => live.output.length > 2 * backlogBytesMax);
  world.write("repo/enough", "");
  await live.shows("the-end");
  live.type("still-here");
  await live.shows("still-here");
  frozen.pty.resume();
  await frozen.shows("still-here");
  expect(frozen.text()).toBe(live.text());
  expect(frozen.output.length - sentBefore).toBeLessThan(backlogBytesMax);
});

test("keys are echoed beside a pane that never stops sending the costliest sequences", async () => {
  const world = new World();
  const costly = [
    "x\x1b[2000000000b",
    "\x1bc",
    "\x1b[2000000000S",
    "\x1b[2000000000Z",
    `e${"\u0301".repeat(500)}\x1b[10000b`,
  ];
  world.write("repo/hostile", `${costly.join("").repeat(200)}\x1b]2;${"t".repeat(2_000_000)}`);
  const terminal = await world.open([
    "up",
    "--no-console",
    "--cmd",
    "cat",
    "--cmd",
    "while cat hostile; do echo >> rounds; done",
  ]);
  await until(() => world.read("repo/rounds"));
  terminal.type("typed beside it");
  await terminal.shows("typed beside it");
});

test.runIf(process.platform === "linux")("attaching and leaving, in any way, keeps no descriptor open", async () => {
  const world = new World();
  await world.run("up", "--detach", "--cmd", "cat");
  const { pid } = await world.json("status");
  const descriptors = () => readdirSync(`/proc/${pid}/fd`).length;
  const leavings = [
    (terminal) => terminal.type(`${prefix}d`),
    ({ pty }) => pty.kill("SIGKILL"),
    ({ pty }) => pty.destroy(),
  ];
  const visit = async () => {
    for (const leave of leavings) {
      const terminal = await world.open(["attach"]);
      leave(terminal);
      await terminal.exited();
    }
    await until(async () => (await world.json("status")).clients === 0);
  };
  // The first visit opens what Node keeps for good.
  await visit();
  const before = descriptors();
  await visit();
  await visit();
  await until(
    () => descriptors() <= before,
    () => `${before} descriptors, not ${descriptors()}`,
  );
});
