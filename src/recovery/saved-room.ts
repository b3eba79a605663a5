// What a room's next server needs to bring the panes back. It is a file beside the database, so that `up` can read it
// before there is a server, and a fault of the database cannot cost the team its conversations.
import { existsSync, readFileSync } from "node:fs";
import { rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import type { Layout } from "../../panes/layout.js";
import { layoutPresets } from "../../panes/layout-presets.js";
import { roomFolder, roomNames } from "../shared/places.js";

const variables = z.record(z.string(), z.string());
const common = { name: z.string(), cwd: z.string() };
const agent = z.object({
  ...common,
  kind: z.literal("agent"),
  provider: z.string(),
  args: z.array(z.string()).readonly().optional(),
  env: variables.optional(),
  /** Variables whose values are not stored, each with the variable of the room's environment that had it, if any. */
  secrets: z.record(z.string(), z.string().nullable()).optional(),
  model: z.string().optional(),
  role: z.string().optional(),
  conversation: z.string().optional(),
  wasBusy: z.boolean().optional(),
});
const pane = z.discriminatedUnion("kind", [
  agent,
  z.object({ ...common, kind: z.literal("command"), command: z.string() }),
  z.object({ ...common, kind: z.literal("shell") }),
]);
const layout: z.ZodType<Layout<string>> = z.lazy(() =>
  z.union([
    z.object({ item: z.string() }),
    z.object({ axis: z.enum(["across", "down"]), parts: z.array(z.object({ share: z.number().positive(), layout })) }),
  ]),
);
const window = z.object({
  number: z.int().min(0).optional(),
  name: z.string().optional(),
  panes: z.array(z.string()).readonly(),
  preset: z.enum(layoutPresets).optional(),
  layout: layout.optional(),
  focus: z.string().optional(),
  isZoomed: z.boolean().optional(),
  isShown: z.boolean().optional(),
});
const savedRoom = z.object({
  format: z.literal(1),
  cwd: z.string(),
  /** A login with a short PATH, such as cron's, must still find the agent CLIs. */
  path: z.string(),
  panes: z.array(pane),
  windows: z.array(window).readonly(),
  /** Agents of earlier starts that have no pane now. Naming one again resumes its conversation. */
  absent: z.array(agent),
  /** Members whose waking is paused. */
  paused: z.array(z.string()),
  /** The operator ended it, with `down`. */
  isDown: z.boolean(),
});

export type SavedRoom = z.output<typeof savedRoom>;
export type SavedPane = z.output<typeof pane>;
export type SavedAgent = z.output<typeof agent>;

export const savedRoomFile = (folder: string): string => join(folder, "panes.json");

/** Undefined if nothing was ever saved. */
export function readSavedRoom(folder: string): SavedRoom | "unreadable" | undefined {
  try {
    return savedRoom.parse(JSON.parse(readFileSync(savedRoomFile(folder), "utf8")));
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ENOENT" ? undefined : "unreadable";
  }
}

/** Where a room that is about to be restored worked, since `up -r NAME` may be run from anywhere. */
export function savedFolder(room: string, isUnasked: boolean): string | undefined {
  const saved = readSavedRoom(roomFolder(room));
  if (typeof saved !== "object" || !isWorthRestoring(saved) || (saved.isDown && !isUnasked)) return undefined;
  return existsSync(saved.cwd) ? saved.cwd : undefined;
}

/** The rooms that have panes to restore and were not ended with `down`. Those that run are among them. */
export function unendedRooms(): { room: string; panes: string[] }[] {
  return roomNames().flatMap((room) => {
    const saved = readSavedRoom(roomFolder(room));
    if (typeof saved !== "object" || saved.isDown || !isWorthRestoring(saved)) return [];
    return [{ room, panes: saved.panes.map(({ name }) => name) }];
  });
}

/** For panes that came from a backup, whose own room may still be here. Two panes must not write to one conversation. */
export async function giveUpTakenConversations(room: string): Promise<void> {
  const agentsIn = (saved: ReturnType<typeof readSavedRoom>): SavedAgent[] =>
    typeof saved === "object" ? savedAgents(saved) : [];
  const others = roomNames().flatMap((other) => (other === room ? [] : agentsIn(readSavedRoom(roomFolder(other)))));
  const saved = readSavedRoom(roomFolder(room));
  const twins = agentsIn(saved).filter((own) => others.some(({ conversation }) => conversation === own.conversation));
  for (const twin of twins) twin.conversation = undefined;
  if (twins.length > 0) await writeSavedRoom(roomFolder(room), JSON.stringify(saved));
}

/** Those that have a conversation, the latest first. */
export function savedAgents({ panes, absent }: SavedRoom): SavedAgent[] {
  return [...panes.filter((pane) => pane.kind === "agent"), ...absent].filter(({ conversation }) => conversation);
}

/** A power cut leaves the old file or the new one, whole. */
export async function writeSavedRoom(folder: string, text: string): Promise<void> {
  const file = savedRoomFile(folder);
  await writeFile(`${file}.new`, text, { mode: 0o600, flush: true });
  await rename(`${file}.new`, file);
}

/** One shell is what a new room has anyway. */
export function isWorthRestoring({ panes }: Pick<SavedRoom, "panes">): boolean {
  return panes.length > 1 || panes.some(({ kind }) => kind !== "shell");
}
