// Makes the README's picture from the running demo: npm run build && node docs/picture.js
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import xterm from "@xterm/headless";
import pty from "node-pty";
import { screenSvg } from "./screen-svg.js";

const size = { cols: 134, rows: 37 };
const playMsMax = 120_000;
const ending = [/Approved/, /writer +idle/, /reviewer +idle/, /stick free/];

const agentmux = fileURLToPath(new URL("../bin/agentmux.cjs", import.meta.url));
const home = mkdtempSync(join(tmpdir(), "agentmux-picture-"));
const env = { HOME: home, PATH: process.env.PATH, LANG: "C.UTF-8", TERM: "xterm-256color" };
const emulator = new xterm.Terminal({ ...size, allowProposedApi: true });
const demo = pty.spawn(process.execPath, [agentmux, "demo", "-r", "demo"], { ...size, env, cwd: home });
demo.onData((data) => emulator.write(data));
emulator.onData((reply) => demo.write(reply));

function screenText() {
  return Array.from({ length: size.rows }, (_, y) => emulator.buffer.active.getLine(y).translateToString()).join("\n");
}

try {
  for (const deadline = Date.now() + playMsMax; !ending.every((sign) => sign.test(screenText())); await sleep(100)) {
    if (Date.now() > deadline) throw new Error(`The demo did not reach its end:\n${screenText()}`);
  }
  writeFileSync(new URL("demo.svg", import.meta.url), screenSvg(emulator));
} finally {
  execFileSync(process.execPath, [agentmux, "down", "-r", "demo"], { env });
  rmSync(home, { recursive: true, force: true, maxRetries: 10 });
}
