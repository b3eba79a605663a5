// Looking after what a room keeps. These run in the shell and need no server.
import * as z from "zod";
import { roomFlag, withHome } from "../shared/places.js";
import { Refusal } from "../shared/refusal.js";
import { counted } from "../shared/text.js";
import { defineCommand, inOperatorsShell } from "./command.js";
import { flag, text, yes } from "./fields.js";

const path = (description: string) => z.string().min(1).meta({ description });

const backup = defineCommand({
  ...inOperatorsShell,
  name: "backup",
  summary: "Copy the room's database and attachments into one file. The room may be running.",
  positional: "[file]",
  input: z.strictObject({ file: path("A new file, or a folder. Default: backups/ in the data folder.").optional() }),
  run: async (local, { file }) => (await local.data()).backUp(local.room, file),
  show: ({ file, messages, missing }) =>
    [
      `Saved ${counted(messages, "message")} to ${file}`,
      ...missing.map((name) => `The attachment ${name} is gone from the room's folder, so the backup lacks it.`),
    ].join("\n"),
});

const restore = defineCommand({
  ...inOperatorsShell,
  name: "restore",
  summary:
    "Put a backup in the place of the room's history, which is kept aside. The room must be down, or new. Panes come back with up.",
  positional: "<file>",
  input: z.strictObject({ file: path("A file that backup wrote, or any in the room's backups/."), yes }),
  run: async (local, { file, yes }) =>
    (await local.data()).restore(local.room, withHome(file), yes ? undefined : local.ask),
  show: ({ room, messages, replaced }) =>
    [
      `Room ${room} has the backup's ${counted(messages, "message")}. Start it with: agentmux up ${roomFlag(room)}`,
      ...(replaced ? [`What it had before is in ${replaced}`] : []),
    ].join("\n"),
});

const exportRoom = defineCommand({
  ...inOperatorsShell,
  name: "export",
  summary:
    "Write the room's messages, tasks, notes, turns and runs as Markdown or JSON Lines. The room may be running.",
  positional: "[file]",
  input: z.strictObject({
    file: path("A new file, or a folder. Default: standard output.").optional(),
    format: z
      .enum(["markdown", "jsonl"])
      .optional()
      .meta({ description: "Default: by the file's name, else markdown." }),
    channel: text("NAME", "Only the messages of this channel."),
    private: flag("Add the private channels and direct messages that you can read, and the reminders."),
  }),
  async run(local, { channel, ...input }) {
    const file = input.file === "-" ? undefined : input.file;
    const isJson = file === undefined ? local.wantsJson : /\.(jsonl?|ndjson)$/i.test(file);
    const format = input.format ?? (isJson ? "jsonl" : "markdown");
    const request = { room: local.room, file, format, channel, hasPrivate: input.private === true };
    const written = await (await local.data()).exportRoom(request);
    return written === undefined ? null : { file: written };
  },
  show: (written) => `Exported to ${written?.file}`,
});

const roomRename = defineCommand({
  ...inOperatorsShell,
  name: "room rename",
  summary: "Rename a room that is down. It stays the room of its checkout.",
  positional: "<name>",
  input: z.strictObject({ name: z.string() }),
  run: async (local, { name }) => (await local.data()).renameRoom(local.room, name),
  show: ({ room, former }) => `Room ${former} is now ${room}. Start it with: agentmux up ${roomFlag(room)}`,
});

const roomForget = defineCommand({
  ...inOperatorsShell,
  name: "room forget",
  summary: "Delete all that a room has stored. It must be down. Checkouts, worktrees and your backups are kept.",
  input: z.strictObject({ yes }),
  async run(local, { yes }) {
    if (!yes && !local.ask) throw new Refusal(`This deletes the history of room ${local.room}. Confirm it with --yes.`);
    return (await local.data()).forgetRoom(local.room, yes ? undefined : local.ask);
  },
  show: ({ room, worktrees }) =>
    [`Room ${room} is forgotten.`, ...worktrees.map((path) => `Its worktree is still there: ${path}`)].join("\n"),
});

const logs = defineCommand({
  ...inOperatorsShell,
  name: "logs",
  summary: "Show the end of the server's log. It holds no ticket.",
  input: z.strictObject({ lines: z.int().min(1).default(100).meta({ description: "How many. Default: 100." }) }),
  run: async (local, { lines }) => (await local.data()).readLog(local.room, lines),
  show: ({ file, lines }) =>
    lines.join("\n") || `Nothing is logged in ${file}. The setting log_level makes it say more.`,
});

export const dataCommands = [backup, restore, exportRoom, roomRename, roomForget, logs];
