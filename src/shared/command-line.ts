// A command line to its words, and back.
import { commandLineCharsMax } from "./limits.js";
import { Refusal } from "./refusal.js";
import { quoted } from "./text.js";

export { join as lineOf } from "shlex";

const quoting = /'([^']*)'|"((?:[^"\\]+(?![^"\\])|\\.)*)"|\\(.)/gs;
const wordOrStray = new RegExp(`((?:[^\\s'"\\\\]+|${quoting.source})+)|\\S`, "gs");

/** Splits a line as a shell does, and expands nothing. shlex's `split` drops backslashes where quotes are mixed. */
export function wordsOf(line: string): string[] {
  if (line.length > commandLineCharsMax) {
    throw new Refusal(`The line has over ${commandLineCharsMax} characters. Put long text in a file.`, true);
  }
  return [...line.matchAll(wordOrStray)].map(([, word]) => {
    if (word === undefined) throw new Refusal(`A quote is not closed in ${quoted(line)}. Close it or escape it.`, true);
    return word.replace(quoting, (_, single?: string, double?: string, escaped?: string) => {
      return single ?? escaped ?? double!.replace(/\\(["\\$`])/g, "$1");
    });
  });
}
