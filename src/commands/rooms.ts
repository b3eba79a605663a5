import * as z from "zod";
import { roomFlag, roomNames } from "../shared/places.js";
import { askFirst } from "../shared/question.js";
import type { Launched } from "../shared/socket/status.js";
import { clockTime, table } from "../shared/text.js";
import { version, versionGap } from "../shared/version.js";
import { atTerminal, defineCommand, forAnyone, forOperator, inOperatorsShell, inShell } from "./command.js";
import { flag, nothing, text, wishes, yes } from "./fields.js";
import { restart } from "./restart.js";
import { statusOf } from "./room-status.js";
import { runInput } from "./runs.js";
import { keptText } from "./worktrees.js";

const upInput = z.strictObject({
  ...wishes,
  layout: text("NAME", "Start this layout of the settings. Default: the project's team."),
  detach: flag("Start the room and return."),
  fresh: flag("Give the agents new conversations, where they would resume their last."),
  no_console: flag("Leave the console hidden."),
});
export type UpInput = z.output<typeof upInput>;

const joinInput = z.strictObject({
  invite: z.string().meta({ description: "The link that invite printed there." }),
  name: text("NAME", "Your name in the room. Default: your login name."),
  ...upInput.shape,
});
export type JoinInput = z.output<typeof joinInput>;

const launchInput = z.strictObject({
  wishes: z.strictObject(wishes),
  env: z.record(z.string(), z.string()),
  layout: z.string().optional(),
  hasConsole: z.boolean(),
  fresh: z.boolean().optional(),
  /** After a restart: each agent's own variables, since the secrets among them are in no file. */
  handed: z.record(z.string(), z.record(z.string(), z.string())).optional(),
  /** These two start no pane but the run's, and those that a crash left. */
  run: runInput.optional(),
  onlyRestores: z.boolean().optional(),
  /** The size of the terminal that is about to attach. */
  terminal: z.strictObject({ cols: z.int().min(1), rows: z.int().min(1) }).optional(),
});
export type LaunchInput = z.output<typeof launchInput>;

const up = defineCommand({
  ...inOperatorsShell,
  name: "up",
  summary:
    "Start a room with these agents or the project's team, restore its last panes, or attach to it. `agentmux` alone does the same.",
  positional: "[agents...]",
  input: upInput,
  run: (local, input) => local.up(input),
  show: (launched) => (launched ? launchedText(launched) : ""),
});

const join = defineCommand({
  ...inOperatorsShell,
  name: "join",
  summary: "Host agents on this machine, in panes of your own, as members of a room that another machine serves.",
  positional: "<invite> [agents...]",
  input: joinInput,
  run: (local, input) => local.join(input),
  show: (launched) => (launched ? launchedText(launched) : ""),
});

function launchedText({ room, restored = [], problem }: Launched): string {
  const panes = table(restored.map(({ name, text }) => [`  ${name}`, text]));
  const running = `Room ${room} is running. Attach with: agentmux attach ${roomFlag(room)}`;
  return [problem, running, panes].filter(Boolean).join("\n");
}

const launch = defineCommand({
  ...forOperator,
  name: "launch",
  summary: "The server's half of up.",
  input: launchInput,
  isInternal: true,
  run: ({ server, cwd }, input) => server.launch(input, cwd),
});

export const attach = defineCommand({
  ...inOperatorsShell,
  name: "attach",
  summary: "Attach this terminal to a running room.",
  input: z.strictObject({ read_only: flag("Watch only: keys and the terminal's size change nothing.") }),
  run: (local, { read_only }) => local.attach(read_only === true),
});

const detach = defineCommand({
  ...atTerminal,
  name: "detach",
  summary: "Leave the room running and give the terminal back.",
  input: z.strictObject({ others: flag("Detach every terminal but this one.") }),
  run({ ui, viewer }, { others }) {
    for (const each of others ? ui.viewers.filter((other) => other !== viewer) : [viewer]) ui.detach(each);
  },
});

const ls = defineCommand({
  ...inShell,
  name: "ls",
  summary: "List the rooms that are running, and those that a crash or a reboot cut off.",
  input: z.strictObject({ all: flag("Also name the rooms that are down.") }),
  async run(local, { all }) {
    const rooms = await local.rooms();
    const cutOff = local.unendedRooms().filter(({ room }) => !rooms.some((running) => running.room === room));
    const listed = [...rooms, ...cutOff].map(({ room }) => room);
    const down = all ? roomNames().filter((room) => !listed.includes(room)) : undefined;
    return { rooms, cutOff: cutOff.length > 0 ? cutOff : undefined, down };
  },
  show: ({ rooms, cutOff = [], down = [] }) =>
    [
      table(
        rooms.map(({ room, panes, clients, sticks }) => [
          room,
          clients > 0 ? "attached" : "detached",
          panes.map(({ name }) => name).join(" "),
          sticks[0]?.checkout ?? "",
        ]),
      ) || "No room is running. Start one with: agentmux up claude codex",
      ...cutOff.map(
        ({ room, panes }) =>
          `${room} was cut off, with ${panes.join(", ")}. Restore it with: agentmux up ${roomFlag(room)}`,
      ),
      ...down.map((room) => `${room} is down.`),
    ].join("\n"),
});

const status = defineCommand({
  ...forAnyone,
  name: "status",
  summary: "Show the room's panes, their states, and the stick.",
  input: nothing,
  run: statusOf,
  show: ({ room, pid, version: theirs, mcpUrl, panes, sticks, fault, joined }) =>
    [
      fault && `Not saving. ${fault}`,
      `Room ${room}, server ${pid}, MCP at ${mcpUrl}`,
      joined && `Joined to ${joined.url} as ${joined.name}. ${joined.problem ?? "The link is up."}`,
      versionGap(theirs, version),
      table(
        panes.map(({ name, provider, state, evidence }) => [
          `  ${name}`,
          provider ?? "",
          provider || state === "exited" ? state : "",
          evidence ?? "",
        ]),
      ),
      ...sticks.map(({ checkout, holder, since, queue }) => {
        const held = holder ? `held by ${holder} since ${clockTime(since!)}` : "free";
        return `Stick of ${checkout}: ${held}${queue.length > 0 ? `, then ${queue.join(", ")}` : ""}`;
      }),
    ]
      .filter(Boolean)
      .join("\n"),
});

const down = defineCommand({
  ...forOperator,
  name: "down",
  summary:
    "End the room's programs and its server. History and worktrees are kept. In a terminal it asks first if work is unfinished.",
  input: z.strictObject({ yes }),
  async run({ server, team, ask }, { yes }) {
    const kept = (await server.worktrees.listWorktrees(team)).filter(({ work }) => work);
    const busy = team.seats.filter(({ state }) => state === "working" || state === "blocked");
    const busyRows = table(busy.map(({ name, state }) => [`  ${name}`, state]));
    const text = [busyRows && `These agents are busy:\n${busyRows}`, keptText(kept)].filter(Boolean).join("\n");
    const isAsked = ask && !yes && text !== "";
    if (isAsked) await askFirst(ask, { title: `End room ${team.site.name}?`, text });
    return { ...(await server.stop("down")), kept, isAsked };
  },
  show: ({ room, kept, isAsked, survivors = [] }) =>
    [
      `Room ${room} is down.`,
      survivors.length > 0 && `These of its processes could not be ended: ${survivors.join(" ")}`,
      !isAsked && keptText(kept),
    ]
      .filter(Boolean)
      .join("\n"),
});

const demo = defineCommand({
  ...inShell,
  name: "demo",
  summary: "Watch two scripted agents work in a throwaway repository. Needs no account.",
  input: z.strictObject({ plan: flag("Show a run: they code, test and review by a plan.") }),
  run: (local, { plan }) => local.demo(plan === true),
  show: (played) => played?.transcript ?? "",
});

export const roomCommands = [up, join, launch, attach, detach, ls, status, restart, down, demo];
