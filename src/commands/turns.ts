import * as z from "zod";
import type { Turn } from "../room/types.js";
import { namedPaths, visible } from "../shared/file-lists.js";
import { historyPageMax } from "../shared/limits.js";
import { colouredPatch } from "../shared/patch.js";
import { clockTime, oneLine, table } from "../shared/text.js";
import { defineCommand } from "./command.js";

function turnRow({ turn, holder, startedAt, endedAt, files, handoff }: Turn): string[] {
  const paths = files.map(({ path }) => path);
  const time = `${clockTime(startedAt)}-${endedAt ? clockTime(endedAt) : "now"}`;
  const changed = namedPaths(paths, paths.length, 3) || "no changes";
  return [`${turn}`, holder ?? "(nobody)", time, changed, oneLine(handoff?.status ?? "", 60)];
}

export const turns = defineCommand({
  name: "turns",
  summary: "List the turns, the latest last, with the files that each changed.",
  input: z.strictObject({
    limit: z.int().min(1).max(historyPageMax).default(50).meta({ description: "How many of the latest." }),
  }),
  runs: "server",
  callers: "anyone",
  run: async ({ team }, { limit }) => ({ turns: await team.site.turns.list(limit) }),
  show: ({ turns }) => table(turns.map(turnRow)) || "No turns yet. One begins when someone takes the stick.",
});

export const diff = defineCommand({
  name: "diff",
  summary: "Print what a turn changed, as a patch.",
  positional: "[turn]",
  input: z.strictObject({
    turn: z
      .string()
      .optional()
      .meta({ description: "A turn, or FROM..TO with both included. Default: the latest that changed a file." }),
  }),
  runs: "server",
  callers: "anyone",
  async run({ team, caller }, { turn }) {
    const { turns } = team.site;
    return turns.diff(turn, await turns.checkoutOf(caller.member));
  },
  show: ({ from, to, patch }) =>
    visible(patch, /[^\P{Cc}\n\t]|\p{Bidi_Control}/gu).replace(/\n$/, "") ||
    `${from === to ? `Turn ${from}` : `Turns ${from} to ${to}`} changed nothing.`,
  coloured: colouredPatch,
});
