// Draws as an agent CLI does: 30 times a second it erases its live region and writes it again.
import { writeSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { words } from "./workloads.js";

const [pane, frames] = process.argv.slice(2).map(Number);
const framesPerSecond = 30;
const grey = (text) => `\x1b[38;2;136;136;136m${text}\x1b[39m`;
const status = (fields) => `\x1b]7501;${fields}:app=claude-code\x07`;

function liveRegion(line, frame) {
  const progress = `${Math.floor(frame / framesPerSecond)}s · ${frame * 3} tokens · esc to interrupt`;
  return [
    line,
    "",
    `\x1b[38;2;215;119;87m${"⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"[frame % 10]} Working ${pane}…\x1b[39m \x1b[2m(${progress})\x1b[22m`,
    "",
    grey(`╭${"─".repeat(78)}╮`),
    `${grey("│")} > \x1b[7m \x1b[27m${" ".repeat(74)}${grey("│")}`,
    grey(`╰${"─".repeat(78)}╯`),
    "  \x1b[2;3m? for shortcuts\x1b[0m",
  ].join("\r\n");
}

const startedAt = performance.now();
let line = "";
writeSync(1, status(`state=working:msg=${btoa("Working")}`));
for (let frame = 0; frame < frames; frame++) {
  let output = frame === 0 ? "\r\n" : `${"\x1b[2K\x1b[1A".repeat(7)}\x1b[2K\r`;
  if (line.length > 70) {
    output += `${line}\r\n`;
    line = "";
  }
  line += `${words[(frame * frame + (frame >> 2) + pane) % words.length]} `;
  writeSync(1, `\x1b[?2026h\x1b[?25l${output}${liveRegion(line, frame)}\x1b[?2026l`);
  await sleep(Math.max(0, startedAt + ((frame + 1) * 1000) / framesPerSecond - performance.now()));
}
writeSync(1, status("state=done"));
