import { Emulator } from "../../panes/emulator.js";
import { OuterLooks } from "../../panes/outer-looks.js";
import { builtInProviders } from "../../providers/index.js";

export const providerNamed = (name: string) => builtInProviders.find((provider) => provider.name === name)!;

export const dim = (text: string) => `\x1b[2m${text}\x1b[22m`;
/** Stands where the cursor is left. */
export const caret = "\x1b7";
export const rule = "─".repeat(60);

export function screenOf(rows: string[]) {
  const emulator = new Emulator({
    size: { cols: 60, rows: 16 },
    scrollbackLines: 0,
    looks: new OuterLooks(),
    reply() {},
    signal() {},
  });
  const text = rows.join("\r\n");
  emulator.write(Buffer.from(`\x1b[?1049h${text}${text.includes(caret) ? "\x1b8" : ""}`));
  return emulator.screen();
}
