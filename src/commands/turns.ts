import * as z from "zod";
import type { Turn } from "../room/types.js";
import { historyPageMax } from "../shared/limits.js";
import { askFirst } from "../shared/question.js";
import { clockTime, counted, oneLine, table } from "../shared/text.js";
import { namedPaths, visible } from "../shared/texts/file-lists.js";
import { colouredPatch } from "../shared/texts/patch.js";
import type { Undoing } from "../turns/undo.js";
import { defineCommand, forAnyone, forOperator } from "./command.js";
import { list, yes } from "./fields.js";

function turnRow({ turn, holder, startedAt, endedAt, files, handoff, undoes, ending }: Turn): string[] {
  const paths = files.map(({ path }) => path);
  const time = `${clockTime(startedAt)}-${endedAt ? clockTime(endedAt) : "now"}`;
  const changed = namedPaths(paths, paths.length, 3) || "no changes";
  return [
    `${turn}`,
    holder ?? "(nobody)",
    time,
    changed,
    undoes
      ? `undid turn ${undoes}`
      : ending === "broken"
        ? "broken off: the room ended"
        : oneLine(handoff?.status ?? "", 60),
  ];
}

const turns = defineCommand({
  ...forAnyone,
  name: "turns",
  summary: "List the turns, the latest last, with the files that each changed.",
  input: z.strictObject({
    limit: z.int().min(1).max(historyPageMax).default(50).meta({ description: "How many of the latest." }),
  }),
  run: async ({ team }, { limit }) => ({ turns: await team.site.turns.list(limit) }),
  show: ({ turns }) => table(turns.map(turnRow)) || "No turns yet. One begins when someone takes the stick.",
});

const diff = defineCommand({
  ...forAnyone,
  name: "diff",
  summary: "Print what a turn changed, as a patch.",
  positional: "[turn]",
  input: z.strictObject({
    turn: z
      .string()
      .optional()
      .meta({ description: "A turn, or FROM..TO with both included. Default: the latest that changed a file." }),
  }),
  async run({ team, caller, place }, { turn }) {
    const { turns } = team.site;
    return turns.diff(turn, await turns.checkoutOf(caller.member, place));
  },
  show: ({ from, to, patch }) =>
    visible(patch, /[^\P{Cc}\n\t]|\p{Bidi_Control}/gu).replace(/\n$/, "") ||
    `${from === to ? `Turn ${from}` : `Turns ${from} to ${to}`} changed nothing.`,
  coloured: colouredPatch,
});

const listedFilesMax = 100;

/** Those that someone else may have saved come first, so that a long list cannot hide them. */
function undoList({ holder, files, left }: Undoing): string {
  const sorted = [...files].sort((a, b) => Number(b.isOutside ?? false) - Number(a.isOutside ?? false));
  const rows = sorted.slice(0, listedFilesMax).map(({ path, change, from, isOutside }) => {
    const name = visible(from === undefined ? path : `${from} -> ${path}`);
    return [`  ${change}`, name, isOutside ? `! changed outside ${holder}'s tool calls` : ""];
  });
  const more = files.length > rows.length ? [`  and ${files.length - rows.length} more`] : [];
  return [table(rows), ...more, ...left.map(({ path, reason }) => `  ${visible(path)} stays: ${reason}`)].join("\n");
}

const undo = defineCommand({
  ...forOperator,
  name: "undo",
  summary: "Take back one turn's changes, and keep those of later turns. In a terminal it asks first.",
  positional: "<turn> [paths...]",
  input: z.strictObject({
    turn: z.int().min(1).meta({ description: "Its number, from turns." }),
    paths: list("PATH", "Only these files or folders."),
    yes,
  }),
  run: ({ team, cwd, ask }, { turn, paths = [], yes }) =>
    team.site.turns.undo({
      turn,
      paths,
      cwd,
      isWorking: (name) =>
        team.agents.some(({ member, tracker }) => member.name === name && tracker.look().state === "working"),
      confirm: (undoing) =>
        askFirst(yes ? undefined : ask, {
          title: `Undo turn ${turn}?`,
          text: `Turn ${turn}, held by ${undoing.holder ?? "nobody"}:\n${undoList(undoing)}`,
        }),
    }),
  show: (done) =>
    `Turn ${done.undone} is undone in ${counted(done.files.length, "file")}. undo ${done.turn} brings it back.\n${undoList(done)}`,
});

export const turnCommands = [turns, diff, undo];
