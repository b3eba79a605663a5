// What a shell's user expects beside the program: completion and a man page.
import * as z from "zod";
import { defineCommand, inShell } from "./command.js";
import { nothing, text } from "./fields.js";

const completion = defineCommand({
  ...inShell,
  name: "completion",
  summary: "Print the script that gives a shell Tab completion. Load it from the shell's start-up file.",
  positional: "<shell>",
  input: z.strictObject({
    shell: z.enum(["bash", "zsh", "fish"]),
    line: text("TEXT", "Print the words that may come at the end of this line. The script calls this."),
  }),
  run: async (local, { shell, line }) => ({ text: await local.completion(shell, line) }),
  show: ({ text }) => text,
});

const man = defineCommand({
  ...inShell,
  name: "man",
  summary: "Open the man page. Into a pipe or a file, print its source.",
  input: nothing,
  run: async (local) => ({ text: await local.man() }),
  show: ({ text }) => text,
});

export const shellCommands = [completion, man];
