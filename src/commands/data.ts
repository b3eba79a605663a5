// Looking after what a room keeps. These run in the shell, so they work whether or not its server does.
import * as z from "zod";
import { defineCommand } from "./command.js";

export const logs = defineCommand({
  name: "logs",
  summary: "Show the end of the server's log. It holds no ticket.",
  input: z.strictObject({ lines: z.int().min(1).default(100).meta({ description: "How many. Default: 100." }) }),
  runs: "local",
  callers: "operator",
  run: async (local, { lines }) => (await local.data()).readLog(local.room, lines),
  show: ({ file, lines }) =>
    lines.join("\n") || `Nothing is logged in ${file}. The setting log_level makes it say more.`,
});
