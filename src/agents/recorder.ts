// Records a pane's output as asciicast v2, for `detect` and for bug reports. Keys are not recorded.
import { createWriteStream } from "node:fs";
import { finished } from "node:stream/promises";
import { Compositor } from "../../panes/compositor.js";
import { Frame } from "../../panes/frame.js";
import { recordingBytesMax } from "../shared/limits.js";
import { Refusal } from "../shared/refusal.js";
import type { Seat } from "./seat.js";

/** What brings a fresh terminal to the pane's present state, as far as the state rules can see it. */
function openingOf({ pane: { emulator }, lastReport }: Seat): string {
  const frame = new Frame(emulator.size);
  for (let y = 0; y < frame.size.rows; y++) frame.draw(0, y, frame.size.cols, emulator.row(y));
  frame.cursor = emulator.cursor;
  const screen = new Compositor(frame.size, { colours: "rgb", hasUnderlineStyles: true, isChromePlain: false }).update(
    frame,
  );
  const report = lastReport
    ? `\x1b]7501;state=${lastReport.state}${lastReport.id ? `:id=${lastReport.id}` : ""}\x07`
    : "";
  return `${emulator.isAlternate ? "\x1b[?1049h" : ""}\x1b]0;${emulator.title}\x07${screen}\x1b[0m${report}`;
}

/** Ends when `done` resolves. There is a marker for the state at the start, at each change and at the end. */
export async function record(seat: Seat, path: string, done: Promise<unknown>): Promise<void> {
  const { pane } = seat;
  const file = createWriteStream(path, { flags: "wx", mode: 0o600 });
  const startedAt = performance.now();
  const decoder = new TextDecoder();
  let bytes = 0;
  const write = (kind: string, data: string): void => {
    const line = `${JSON.stringify([Math.round(performance.now() - startedAt) / 1000, kind, data])}\n`;
    bytes += line.length;
    if (bytes <= recordingBytesMax) file.write(line);
  };
  const onOutput = (output: Buffer): void => write("o", decoder.decode(output, { stream: true }));
  const onResize = (): void => write("r", `${pane.emulator.size.cols}x${pane.emulator.size.rows}`);
  const mark = (): void => write("m", seat.state);
  const { cols: width, rows: height } = pane.emulator.size;
  file.write(`${JSON.stringify({ version: 2, width, height, title: seat.provider ?? seat.name })}\n`);
  write("o", openingOf(seat));
  mark();
  pane.prependListener("output", onOutput).on("resized", onResize);
  seat.on("changed", mark);
  void done.then(() => {
    pane.off("output", onOutput).off("resized", onResize);
    seat.off("changed", mark);
    if (file.destroyed) return;
    mark();
    file.end();
  });
  await finished(file).catch(({ code }: NodeJS.ErrnoException) => {
    throw new Refusal(
      code === "EEXIST" ? `${path} exists. Name another file.` : `Cannot write ${path}: ${code}. Name another file.`,
    );
  });
}
