// What a long history costs: commands, searches, start-up, memory, and the echo of a key while searches run.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, expect, test } from "vitest";
import { ownProgram, runAnew } from "../../test/support/run-cli.js";
import { World } from "../../test/support/world.js";
import { median, quantile, range } from "../numbers.js";
import { OuterTerminal } from "../outer-terminal.js";
import { anonymousMegabytes } from "../processes.js";
import { doorsOf, printTable } from "./calls.js";
import { chatter, installRoom, roomName, sizes } from "./filled-room.js";

/** Each with the least number of hits that it must give. */
const searches = [
  ["a rare word", "search", { text: "zeppelin" }, 1],
  ["the commonest word", "search", { text: "the" }, 20],
  ["the start of common words", "search", { text: "kare" }, 0],
  ["a rare and a common word", "search", { text: "the zeppelin" }, 1],
  ["a phrase of common words", "search", { text: '"the test"' }, 1],
  ["a phrase of common words that nobody wrote", "search", { text: '"the the passes not build with"' }, 0],
  ["a phrase whose words often meet, but never so", "search", { text: '"the the the the the the the the"' }, 0],
  ["a path", "search", { text: "src/the/" }, 1],
  ["a common Chinese character", "search", { text: "的" }, 1],
  ["a rare Chinese word", "search", { text: "北京" }, 1],
  ["a common word by a rare author", "search", { text: "the", from: "rare" }, 1],
  ["a common word, by date", "search", { text: "the", until: "1h" }, 20],
  ["`history --query`, part of a rare word", "history", { query: "eppeli" }, 1],
  ["`history --query`, a common word", "history", { query: "the" }, 20],
];
const figures = new Map();

async function timesOf(count, act) {
  const times = [];
  for (const round of range(count)) {
    const startedAt = performance.now();
    await act(round);
    times.push(performance.now() - startedAt);
  }
  return times;
}

test.each(sizes)("%i messages", async (size) => {
  const note = (name, value) => figures.set(name, [...(figures.get(name) ?? []), value.toFixed(1)]);
  const world = new World();
  installRoom(world, size);
  note("The database, MB", statSync(join(world.rooms, roomName, "room.db")).size / 1e6);
  const up = ["up", "-r", roomName, "--cmd", "cat"];
  const start = () => runAnew(ownProgram, [...up, "--detach"], { cwd: world.repo, env: world.env });
  const starts = [];
  for (const _ of range(5)) {
    starts.push(...(await timesOf(1, start)));
    await world.run("down", "-r", roomName);
  }
  note("`up --detach`, ms", median(starts));

  const terminal = new OuterTerminal(["agentmux", ...up], { folder: world.repo, env: world.env });
  await terminal.untilShown([`#${size}`]);
  const { run, enlist } = doorsOf(world);
  note("The server's memory with the console open, MB", anonymousMegabytes([(await run("status")).pid]));

  const stalled = spawn("agentmux", ["events", "-r", roomName, "--follow"], { env: world.env });
  await once(stalled.stdout, "readable");
  await sleep(3000);
  note("The same, with a reader of `events` that has stalled, MB", anonymousMegabytes([(await run("status")).pid]));
  stalled.kill("SIGKILL");

  const text = chatter(2);
  const [reader, writer] = [await enlist("reader"), await enlist("ada")];
  const p50 = async (name, count, act) => note(`${name}, p50 ms`, median(await timesOf(count, act)));
  await p50("`say` over MCP", 300, () => writer("say", { text: `@reader ${text()}` }));
  await p50("`inbox` over MCP, from a backlog", 30, async () => expect(await reader("inbox")).toContain("</message>"));
  const page = async (input) => expect((await run("history", input)).messages).toHaveLength(20);
  await p50("The latest page of `history`", 200, () => page({}));
  await p50("An old page of `history`", 200, (round) => page({ cursor: `${Math.ceil((size * (round + 9)) / 300)}` }));
  for (const [name, command, input, hitsMin] of searches) {
    const found = async () => expect((await run(command, input)).messages.length, name).toBeGreaterThanOrEqual(hitsMin);
    await p50(`Search: ${name}`, 9, found);
  }

  await run("focus", { pane: "cat" });
  const echoes = async () => {
    const times = [];
    for (const round of range(200)) times.push(await terminal.echoMs(String.fromCharCode(0x430 + (round % 32))));
    return times;
  };
  note("Key echo, p99 ms", quantile(await echoes(), 0.99));
  let isTyping = true;
  const searching = async ([, command, input]) => {
    while (isTyping) await run(command, input);
  };
  const load = Promise.all([searches[1], searches[6], searches.at(-1)].map(searching));
  const loaded = await echoes();
  isTyping = false;
  await load;
  note("Key echo during three endless searches, p99 ms", quantile(loaded, 0.99));
  note("The same, worst ms", Math.max(...loaded));
  await terminal.close();
});

afterAll(() => printTable([["Messages", ...sizes], ...[...figures].map(([name, values]) => [name, ...values])]));
