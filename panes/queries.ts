// Answers the questions that programs put to a terminal and that xterm.js leaves open.
import type { Terminal } from "@xterm/headless";
import manifest from "../package.json" with { type: "json" };
import type { OuterLooks } from "./outer-looks.js";
import type { XtermInternals } from "./xterm-internals.js";

/** The terminfo capabilities that programs ask for by XTGETTCAP because xterm-256color does not list them. */
const capabilities = new Map([
  ["TN", "xterm-256color"],
  ["Co", "256"],
  ["RGB", "8/8/8"],
  ["Tc", ""],
  ["Ms", "\x1b]52;%p1%s;%p2%s\x07"],
  ["Smulx", "\x1b[4:%p1%dm"],
]);

export const reportedWindowOptions = { getWinSizePixels: true, getCellSizePixels: true, getWinSizeChars: true };

export function answerQueries(
  terminal: Terminal,
  internals: XtermInternals,
  looks: OuterLooks,
  reply: (text: string) => void,
): void {
  const { parser } = terminal;
  const answer = (text: string): true => {
    reply(text);
    return true;
  };
  const answerColour = (selector: string): true => answer(`\x1b]${selector};${looks.colour(selector)}\x1b\\`);

  for (const first of [10, 11, 12]) {
    parser.registerOscHandler(first, (data) => {
      // Each further parameter is about the next colour: `10;?;?` asks for 10 and 11.
      for (const [index, value] of data.split(";", 13 - first).entries()) {
        if (value === "?") answerColour(`${first + index}`);
      }
      return true;
    });
  }
  parser.registerOscHandler(4, (data) => {
    for (const [, index] of data.matchAll(/(\d{1,3});\?/g)) answerColour(`4;${index}`);
    return true;
  });
  parser.registerCsiHandler({ prefix: ">", final: "q" }, () => answer(`\x1bP>|agentmux ${manifest.version}\x1b\\`));
  parser.registerCsiHandler({ prefix: "?", final: "n" }, ([what]) => what === 996 && answer(looks.colourSchemeReport));
  parser.registerCsiHandler({ final: "n" }, ([what]) => {
    const { x, y } = internals.reportedCursor;
    return what === 6 && answer(`\x1b[${y + 1};${x + 1}R`);
  });
  parser.registerCsiHandler({ final: "t" }, ([what]) => {
    const { cols, rows } = looks.cellPixels;
    if (what === 14) return answer(`\x1b[4;${rows * terminal.rows};${cols * terminal.cols}t`);
    return what === 16 && answer(`\x1b[6;${rows};${cols}t`);
  });
  parser.registerDcsHandler({ intermediates: "+", final: "q" }, (data) => {
    for (const name of data.split(";", 64).filter((hex) => /^[0-9a-f]{2,64}$/i.test(hex))) {
      const value = capabilities.get(Buffer.from(name, "hex").toString());
      if (value === undefined) answer(`\x1bP0+r${name}\x1b\\`);
      else answer(`\x1bP1+r${name}${value && `=${Buffer.from(value).toString("hex")}`}\x1b\\`);
    }
    return true;
  });
}
