import { once } from "node:events";
import { tmpdir } from "node:os";
import { onTestFinished } from "vitest";
import { OuterLooks } from "../../panes/outer-looks.js";
import { Pane } from "../../panes/pane.js";

export function newPane(size = { cols: 80, rows: 24 }) {
  const pane = new Pane({ size, scrollbackLines: 10_000, looks: new OuterLooks() });
  onTestFinished(() => pane.dispose());
  return pane;
}

export const program = (file, ...args) => ({
  file,
  args,
  cwd: tmpdir(),
  env: { PATH: process.env.PATH, TERM: "xterm" },
});
export const script = (text) => program("sh", "-c", text);
export const textOfPane = (pane) => pane.emulator.text().lines().join("\n").trimEnd();

export function paneRunning(text) {
  const pane = newPane();
  pane.start(script(text));
  return pane;
}

export async function untilShown(pane, text) {
  while (!textOfPane(pane).includes(text)) await once(pane, "output");
}
