// Getting agent CLIs to work with a room, and finding out why one does not.

import { resolve } from "node:path";
import * as z from "zod";
import { commandLineCharsMax } from "../shared/limits.js";
import { Refusal } from "../shared/refusal.js";
import { oneLine, table } from "../shared/text.js";
import { defineCommand, forAnyone, forOperator, inOperatorsShell, inShell } from "./command.js";
import { flag, nothing, pane, text } from "./fields.js";
import { statusOf } from "./room-status.js";

const recordSecondsMax = 3600;

const installing = (name: "install" | "uninstall", summary: string) =>
  defineCommand({
    ...inOperatorsShell,
    name,
    summary,
    positional: "[provider]",
    input: z.strictObject({
      provider: z.string().optional(),
      all: flag("Every provider that has such files."),
      print: flag("Show what would change, and change nothing."),
    }),
    run: (local, input) => local.setup[name](input),
    show: ({ report }) => report,
  });
const install = installing("install", "Add the files that a CLI needs in its own folders. Most need none.");
const uninstall = installing("uninstall", "Remove what install added, and leave the rest as it was.");

const doctor = defineCommand({
  ...inShell,
  name: "doctor",
  summary: "Check this machine, the room and each agent CLI.",
  input: nothing,
  run: async (local) => ({ checks: await local.doctor() }),
  show: ({ checks }) =>
    table(
      checks.flatMap(({ verdict, name, notes }) =>
        notes.map((note, row) => (row === 0 ? [verdict, name, note] : ["", "", note])),
      ),
    ),
  exitCode: ({ checks }) => Number(checks.some(({ verdict }) => verdict === "fail")),
});

const health = defineCommand({
  ...forAnyone,
  name: "health",
  summary: "The server's half of doctor.",
  input: nothing,
  isInternal: true,
  run: async (context) => ({ ...(await statusOf(context)), damage: await context.room.damage() }),
});

const exec = defineCommand({
  ...inShell,
  name: "exec",
  summary: "Start an agent by hand, in a pane that runs a shell. What follows the provider goes to its CLI.",
  positional: "<provider> [args...]",
  input: z.strictObject({
    provider: z.string().meta({ description: "PROVIDER or PROVIDER:NAME." }),
    args: z.array(z.string()).default([]),
  }),
  run: async (local, { provider, args }) => ({ exitCode: await local.exec(provider, args) }),
  exitCode: ({ exitCode }) => exitCode,
});

const host = defineCommand({
  ...forAnyone,
  name: "host",
  summary: "The server's half of exec. The agent is a member until the caller goes away.",
  input: z.strictObject({
    agent: z.string(),
    args: z.array(z.string().max(commandLineCharsMax)),
    env: z.record(z.string(), z.string()),
  }),
  isInternal: true,
  async run({ team, caller, cwd, signal }, { agent, args, env }) {
    if (!caller.seat) throw new Refusal("exec works only in a pane of a room. From here, run: agentmux add PROVIDER");
    const [wanted] = team.occupantsFor({ agents: [agent] }, cwd, { path: env.PATH ?? "" });
    if (wanted?.kind !== "agent") throw new Error("An agent became something else.");
    const { program, end } = await team.byHand.start(
      caller.seat,
      { ...wanted, args: [...wanted.args, ...args], own: { args, env: {} } },
      env,
    );
    whenAborted(signal, end);
    return program;
  },
});

const hostFailed = defineCommand({
  ...forAnyone,
  name: "host-failed",
  summary: "Tells the server the exit code of the CLI that exec ran.",
  input: z.strictObject({ code: z.int().min(1).max(255) }),
  isInternal: true,
  run: ({ team, caller }, { code }) => caller.seat && team.byHand.failed(caller.seat, code),
});

const mcp = defineCommand({
  ...inShell,
  name: "mcp",
  summary: "Serve the room's MCP tools on stdio, so that a client outside any pane joins as a member.",
  input: z.strictObject({ name: text("NAME", "The member's name. Default: guest.") }),
  run: (local, { name }) => local.bridge(name),
});

const enlist = defineCommand({
  ...forOperator,
  name: "enlist",
  summary: "The server's half of mcp. The member is here until the caller goes away.",
  input: z.strictObject({ name: z.string().optional() }),
  isInternal: true,
  async run({ team, cwd, signal }, { name }) {
    const { end, ...door } = await team.enlist(name, cwd);
    whenAborted(signal, end);
    return door;
  },
});

function whenAborted(signal: AbortSignal, act: () => void): void {
  if (signal.aborted) act();
  else signal.addEventListener("abort", act);
}

const detect = defineCommand({
  ...inShell,
  name: "detect",
  summary: "Replay a recording through a provider's state rules, and judge each marker.",
  positional: "<provider> <file>",
  input: z.strictObject({ provider: z.string(), file: z.string() }),
  run: (local, { provider, file }) => local.detect(provider, file),
  show: ({ markers }) =>
    table(
      markers.map(({ time, label, state, wakeable, evidence }) => [
        `${time}`,
        oneLine(label),
        state,
        wakeable ? "wakeable" : "held",
        evidence,
      ]),
    ) || "The recording has no markers.",
});

const record = defineCommand({
  ...forOperator,
  name: "record",
  summary: "Record a pane's screen for detect or a bug report. Keys are left out.",
  positional: "<pane> [file]",
  input: z.strictObject({
    pane,
    file: z.string().optional().meta({ description: "Default: PANE-TIME.cast." }),
    seconds: z
      .number()
      .min(0)
      .max(recordSecondsMax)
      .default(10)
      .meta({ description: "Default: 10. Ctrl-c ends it sooner." }),
  }),
  async run({ ui, team, cwd, signal }, { pane, file, seconds }) {
    const seat = ui.seatFor(pane);
    const path = resolve(cwd, file ?? `${seat.name}-${new Date().toISOString().replace(/\D/g, "").slice(0, 14)}.cast`);
    await seat.record(
      path,
      team.until(seat, () => seat.state === "exited", seconds * 1000, signal),
    );
    return { file: path };
  },
  show: ({ file }) => `Wrote ${file}. It holds what the pane showed, so read it before you share it.`,
});

const audience = {
  provider: text("PROVIDER", "Those for this provider."),
  role: text("ROLE", "Those for this role."),
};

const instructionsShow = defineCommand({
  ...inShell,
  name: "instructions show",
  summary: "Print what agents are told, layer by layer.",
  input: z.strictObject(audience),
  run: (local, input) => ({ layers: local.setup.instructions(input) }),
  show: ({ layers }) => layers.map(({ path, text }) => `# ${path}\n\n${text}`).join("\n\n"),
});

const instructionsEdit = defineCommand({
  ...inOperatorsShell,
  name: "instructions edit",
  summary: "Edit your standing instructions. Running agents get a change with their next wake.",
  input: z.strictObject({ project: flag("The project's, and not your own."), ...audience }),
  run: (local, input) => ({ file: local.setup.editInstructions(input) }),
});

export const setupCommands = [
  doctor,
  health,
  install,
  uninstall,
  instructionsShow,
  instructionsEdit,
  exec,
  host,
  hostFailed,
  mcp,
  enlist,
  record,
  detect,
];
