// What runs in the panes. A pane is `{ before, run }`: it shows its ready mark, waits for the start, runs, and then
// shows its done mark.
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { range } from "./numbers.js";

export const scrollbackLines = 10_000;

// A mark is one two-byte character that is used once, so no repainting can split it or show it early.
export const readyMark = (pane) => String.fromCharCode(0x410 + pane);
export const doneMark = (pane) => String.fromCharCode(0x430 + pane);
export const keyMark = (index) => String.fromCharCode(0x100 + index);

export const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;

export const words =
  "const return await import function export buffer render stream error value index token parse write agent".split(" ");

export const echoPane = { before: "stty raw -echo; printf '\\033]7501;state=idle\\007'", run: "exec cat" };

export function agentPane(index, frames) {
  const program = fileURLToPath(new URL("agent-tui.js", import.meta.url));
  return { run: `${quoted(process.execPath)} ${quoted(program)} ${index} ${frames}` };
}

/** Numbered lines of about 90 columns, with a third of the words coloured. The same on every run. */
export function colouredText(folder, { lines = Infinity, bytes = Infinity }) {
  const path = join(folder, `text-${lines}-${bytes}`);
  if (existsSync(path)) return path;
  let seed = 1;
  const random = (below) => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed % below;
  };
  const word = () => {
    const [text, kind] = [words[random(words.length)], random(9)];
    if (kind > 2) return text;
    const styles = [`1;3${1 + random(6)}`, `38;5;${16 + random(216)}`, `38;2;${random(256)};180;90`];
    return `\x1b[${styles[kind]}m${text}\x1b[0m`;
  };
  const written = [];
  for (let length = 0; written.length < lines && length < bytes; length += written.at(-1).length) {
    written.push(`${String(written.length).padStart(7, "0")} ${range(13).map(word).join(" ")}\n`);
  }
  writeFileSync(path, written.join(""));
  return path;
}
