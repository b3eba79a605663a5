import { once } from "node:events";

/** Resolves when the reader has taken the lines. Once it has gone, as `head` does, there is nothing left to do. */
export async function printLines(lines: readonly string[]): Promise<void> {
  const { stdout } = process;
  if (!stdout.write(`${lines.join("\n")}\n`) && !stdout.errored) await once(stdout, "drain").catch(() => {});
  if (stdout.errored) process.exit();
}
