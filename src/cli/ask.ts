import { createInterface } from "node:readline/promises";
import type { Question } from "../shared/question.js";
import { oneLine, plainText } from "../shared/text.js";

export async function askAtTerminal({ title, text }: Question): Promise<boolean> {
  console.log(plainText(text));
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  // Ctrl-C and Ctrl-D reject, and mean no.
  const answer = await terminal.question(`${oneLine(title)} [y/N] `).catch(() => "");
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}
