// Puts the fake Claude Code on a world's PATH. The program only lends its terminal; the fake runs in the test.
import { createServer } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { onTestFinished } from "vitest";
import { FakeClaude } from "./fake-claude.js";
import { until } from "./until.js";
import type { World } from "./world.js";

const relay = (socketPath) => `#!/usr/bin/env node
const socket = require("node:net").connect(${JSON.stringify(socketPath)});
const send = (value) => socket.write(JSON.stringify(value) + "\\n");
process.stdin.setRawMode(true).setEncoding("utf8").on("data", send);
send({ env: process.env, args: process.argv.slice(2), pid: process.pid });
socket.on("close", () => process.exit(0)).pipe(process.stdout);
`;

const [statusQuery, statusReply] = ["\x1b[5n", "\x1b[0n"];

export type FakeProgram = FakeClaude & { env: Record<string, string>; args: string[]; pid: number; exit(): void };

/** Returns a way to get each launch's fake, by its agent's name. A fake draws nothing until its `start`. */
export function installFakeClaude(world: World): (name: string) => Promise<FakeProgram> {
  const unclaimed = new Map<string, FakeProgram>();
  const socketPath = join(world.root, "fake.sock");
  const server = createServer((socket) => {
    let fake: FakeProgram | undefined;
    const awaitingReply: (() => void)[] = [];
    socket.on("close", () => {
      for (const goOn of awaitingReply) goOn();
    });
    let hasPrinted = false;
    let shown = Promise.resolve();
    /** A hook goes by HTTP, and would overtake what was printed before it. The terminal's reply says that it has read that. */
    const caughtUp = () => {
      if (hasPrinted && socket.writable) {
        socket.write(statusQuery);
        shown = new Promise((resolve) => awaitingReply.push(resolve));
      }
      hasPrinted = false;
      return shown;
    };
    const receive = (bytes) => {
      const parts = bytes.split(statusReply);
      for (const goOn of awaitingReply.splice(0, parts.length - 1)) goOn();
      if (parts.join("")) fake.receive(parts.join(""));
    };
    // The room ends a fake's program whenever it likes.
    const lines = createInterface(socket.on("error", () => {})).on("error", () => {});
    lines.on("line", (line) => {
      if (fake) return receive(JSON.parse(line));
      const launch = JSON.parse(line);
      const { AGENTMUX_URL, AGENTMUX_TICKET, AGENTMUX_AGENT } = launch.env;
      const post = (path, payload) =>
        fetch(AGENTMUX_URL + path, {
          method: "POST",
          headers: { Authorization: `Bearer ${AGENTMUX_TICKET}` },
          body: JSON.stringify(payload),
        })
          .then((response) => response.json())
          .catch(() => ({}));
      const wires = {
        print(text) {
          hasPrinted = true;
          socket.write(text);
        },
        hook: (payload) => caughtUp().then(() => post("/hook", payload)),
      };
      fake = Object.assign(new FakeClaude(wires), launch, { exit: () => socket.end() });
      unclaimed.set(AGENTMUX_AGENT, fake);
    });
  }).listen(socketPath);
  onTestFinished(() => void server.close());
  world.write("bin/claude", relay(socketPath), 0o755);
  return async (name) => {
    const fake = await until(() => unclaimed.get(name));
    unclaimed.delete(name);
    return fake;
  };
}
