// Seeded fuzzing. For a longer search: FUZZ_RUNS=100000 FUZZ_SEED=2 node test/run.js test/fuzz --testTimeout 0
import { execFile } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { build } from "esbuild";
import fc from "fast-check";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { connectToRoom } from "../../src/shared/socket/connection.js";
import { protocolVersion } from "../../src/shared/socket/protocol.js";
import { World } from "../support/world.js";
import { nearly, textOf } from "./texts.js";

const runs = Number(process.env.FUZZ_RUNS ?? 1000);
const seed = Number(process.env.FUZZ_SEED ?? 1);
/** Seconds of CPU, which a busy machine does not use up. A pattern that turns quadratic does. */
const cpuSecondsMax = Math.ceil(runs / 20);
const heapMegabytesMax = 256;

const folder = mkdtempSync(join(tmpdir(), "agentmux-fuzz-"));
const program = join(folder, "parsers.cjs");
beforeAll(() =>
  build({ entryPoints: ["test/fuzz/parsers.ts"], outfile: program, bundle: true, platform: "node", logLevel: "error" }),
);
afterAll(() => rmSync(folder, { recursive: true }));

test.each(["keys", "command lines", "mentions", "hook payloads", "shell commands"])(
  "random %s are read or refused, within a cap on time and memory",
  async (name) => {
    const node = [process.execPath, `--max-old-space-size=${heapMegabytesMax}`, program, name, `${seed}`, `${runs}`];
    const { stdout } = await promisify(execFile)("sh", ["-c", `ulimit -t ${cpuSecondsMax}; exec "$@"`, "sh", ...node]);
    expect(stdout).toBe(`${runs} inputs held\n`);
  },
);

test("random traffic on the socket is answered or cut off, and the server logs no error", async () => {
  const world = new World();
  world.env.NODE_OPTIONS = `--max-old-space-size=${heapMegabytesMax}`;
  await world.run("up", "-r", "r", "--detach", "--cmd", "cat");
  const { pid } = await world.json("status", "-r", "r");
  vi.stubEnv("AGENTMUX_DATA_DIR", join(world.rooms, ".."));
  onTestFinished(() => vi.unstubAllEnvs());

  const size = { cols: fc.integer({ min: -1, max: 1200 }), rows: fc.integer({ min: -1, max: 60 }) };
  const opening = nearly({
    protocol: fc.constant(protocolVersion),
    command: fc.constantFrom("say", "history", "status", "capture", "ack", "help", "who", "__proto__"),
    input: nearly({ text: fc.string({ unit: "binary" }) }),
    cwd: fc.string({ unit: "binary" }),
    attach: fc.oneof(
      fc.constant(undefined),
      nearly({
        ...size,
        env: fc.dictionary(fc.string(), fc.string()),
        isReadOnly: fc.constant(true),
        device: fc.string(),
      }),
    ),
  });
  const later = nearly({ resize: nearly(size), input: fc.string(), detach: fc.boolean(), answer: fc.boolean() });
  const noise = textOf([...'{}[]":,\n\\1', "null", '{"protocol":1,"command":"say","input":', '{"text":'], 200_000);
  const traffic = fc.oneof(
    noise,
    fc
      .tuple(opening, fc.array(later, { maxLength: 4 }))
      .map(([first, rest]) => [first, ...rest].map((each) => JSON.stringify(each)).join("\n")),
  );
  for (const text of fc.sample(traffic, { seed, numRuns: runs })) {
    const socket = await connectToRoom("r");
    await new Promise((resolve) => socket.resume().end(`${text}\n`).once("close", resolve));
  }
  expect(await world.json("status", "-r", "r")).toMatchObject({ pid, panes: [{ name: "cat", exitCode: null }] });
});
