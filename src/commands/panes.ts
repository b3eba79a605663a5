// What runs in panes, and reading and typing there.
import * as z from "zod";
import { encodeKey } from "../../keymaps/encode-key.js";
import { keyNamed, parseKeyName } from "../../keymaps/key-names.js";
import type { Seat } from "../agents/seat.js";
import type { Caller } from "../agents/site.js";
import { Refusal } from "../shared/refusal.js";
import { quoted } from "../shared/text.js";
import { visible } from "../shared/texts/file-lists.js";
import { defineCommand, forAnyone, forOperator, type ServerContext } from "./command.js";
import { background, direction, flag, pane, paneOrFocused, text, wishes } from "./fields.js";

const states = ["starting", "idle", "draft", "working", "blocked", "limit", "exited", "unknown"] as const;
/** The longest that a timer can run: 24 days. */
const timeoutSecondsMax = 2_000_000;

function typeInto({ ui }: ServerContext, name: string, input: string): void {
  const seat = ui.seatFor(name);
  if (seat.type(input)) return;
  if (seat.state === "exited") throw new Refusal(`${seat.name} has exited. Start it again with: respawn ${seat.name}`);
  throw new Refusal(`${seat.name} is not reading its input, and too much of it waits. Try again later.`);
}

const add = defineCommand({
  ...forOperator,
  name: "add",
  summary: "Start more agents or commands in this room.",
  positional: "[agents...]",
  input: z.strictObject({
    ...wishes,
    worktree: text("[BRANCH]", "Give it a git worktree and a stick of its own. Default branch: agentmux/NAME."),
  }),
  async run({ team, ui, server, config, cwd }, { worktree, ...asked }) {
    config.refresh();
    const occupants = team.occupantsFor(asked, cwd);
    if (occupants.length === 0) throw new Refusal("add needs a provider or --cmd, as in: add claude", true);
    const panes = occupants.map(({ name }) => name);
    const placed = await server.worktrees.startInWorktrees(team, occupants, worktree, (moved) => ui.opener.open(moved));
    return { panes, worktrees: placed.map(({ occupant, ...tree }) => ({ pane: occupant.name, ...tree })) };
  },
  show: ({ panes, worktrees }) => {
    const others = panes.filter((name) => !worktrees.some(({ pane }) => pane === name));
    const placed = worktrees.map(({ pane, branch, isNew, path }) =>
      visible(`Started ${pane} on ${branch ?? "no branch"}, in the ${isNew ? "new" : "existing"} worktree ${path}`),
    );
    return [...(others.length > 0 ? [`Started ${others.join(", ")}.`] : []), ...placed].join("\n");
  },
});

const split = defineCommand({
  ...forOperator,
  name: "split",
  summary: "Open a shell, or run a command, beside a pane.",
  positional: "[pane]",
  input: z.strictObject({
    pane: paneOrFocused,
    toward: direction.default("down").meta({ description: "The side that the new pane takes.", value: "SIDE" }),
    cmd: text("COMMAND", "Run this and not a shell."),
    background,
  }),
  async run({ ui }, { pane, toward, cmd, background }) {
    return { pane: (await ui.opener.beside(ui.workspace.tileFor(pane), toward, cmd, background)).name };
  },
});

const close = defineCommand({
  ...forOperator,
  name: "close",
  summary: "End a pane's program and remove the pane. An agent leaves the room; its messages stay.",
  positional: "[pane]",
  input: z.strictObject({ pane: paneOrFocused }),
  async run({ ui, team, server: { worktrees } }, { pane }) {
    const tile = ui.workspace.tileFor(pane);
    const tree = tile.seat && (await worktrees.worktreeOf(team, tile.seat));
    await ui.opener.close(tile);
    const state = tree && (await worktrees.stateOf(team, tree));
    return { kept: state?.panes.length === 0 ? state : null };
  },
  show({ kept }) {
    if (!kept) return "";
    if (kept.work) return `Its worktree is kept, with ${kept.work}. Bring that in with: merge ${kept.name}`;
    return `Its worktree has nothing to merge. Remove it with: worktree remove ${kept.name}`;
  },
});

const respawn = defineCommand({
  ...forOperator,
  name: "respawn",
  summary: "Restart a pane's program. An agent resumes its conversation.",
  positional: "[pane]",
  input: z.strictObject({ pane: paneOrFocused, fresh: flag("Start a new conversation.") }),
  run: ({ ui, team }, { pane, fresh }) => team.respawn(ui.seatFor(pane), fresh === true),
});

const rename = defineCommand({
  ...forOperator,
  name: "rename",
  summary: "Give a pane, and the member in it, another name.",
  positional: "<name>",
  input: z.strictObject({ name: z.string(), pane: paneOrFocused }),
  run: ({ ui, team }, { pane, name }) => team.rename(ui.seatFor(pane), name),
});

function mayCapture(caller: Caller, seat: Seat | undefined): boolean {
  if (caller.member.kind === "operator") return true;
  return seat !== undefined && (seat === caller.seat || (seat.occupant.kind === "command" && !seat.agent));
}

const capture = defineCommand({
  ...forAnyone,
  name: "capture",
  summary: "Print a pane's screen as text. Agents may read command panes, such as a dev server's log.",
  positional: "<pane>",
  input: z.strictObject({ pane, history: flag("The scrollback too, with wrapped lines joined.") }),
  run({ ui, caller }, { pane, history }) {
    const tile = ui.workspace.tileFor(pane);
    if (!mayCapture(caller, tile.seat)) {
      throw new Refusal(`Only the operator may read ${tile.name}. You may capture panes that run a command.`);
    }
    return { pane: tile.name, text: (history ? tile.text().lines() : tile.screenLines()).join("\n").trimEnd() };
  },
  show: ({ text }) => text,
});

const type = defineCommand({
  ...forOperator,
  name: "type",
  summary: "Type exactly these bytes into a pane, as the operator.",
  positional: "<pane> <text>",
  input: z.strictObject({ pane, text: z.string() }),
  run: (context, { pane, text }) => typeInto(context, pane, text),
});

const press = defineCommand({
  ...forOperator,
  name: "press",
  summary: "Press keys in a pane by their names, such as Enter or Ctrl-c, encoded as its program wants them.",
  positional: "<pane> <keys...>",
  input: z.strictObject({ pane, keys: z.array(z.string()), or_type: flag("Type a word that names no key.") }),
  run(context, { pane, keys, or_type }) {
    const { modes } = context.ui.seatFor(pane).pane.emulator;
    const encoded = keys.map((spelling) => {
      const name = parseKeyName(spelling);
      if (name) return encodeKey(keyNamed(name), modes);
      if (or_type) return spelling;
      throw new Refusal(`${quoted(spelling)} is no key. Name one like Enter or Ctrl-c, and send text with type.`, true);
    });
    typeInto(context, pane, encoded.join(""));
  },
});

const wait = defineCommand({
  ...forAnyone,
  name: "wait",
  summary: "Wait until a pane is in a state. An agent with a wake on its way does not count as idle.",
  positional: "<pane>",
  input: z.strictObject({
    pane,
    until: z.enum(states).meta({ value: "STATE" }),
    timeout: z
      .number()
      .min(0)
      .max(timeoutSecondsMax)
      .optional()
      .meta({ description: "Fail after this long.", value: "SECONDS" }),
  }),
  async run({ ui, team, server, caller, signal }, { pane, until, timeout }) {
    const seat = ui.seatFor(pane);
    const caughtUp = until === "idle" && seat.agent?.waker.catchUp();
    if (caughtUp) await (server.far?.link.unlessDown(caughtUp) ?? caughtUp);
    const isReached = (): boolean => seat.state === until && !(until === "idle" && seat.agent?.waker.isDue);
    await team.until(seat, () => isReached() || seat.state === "exited", timeout && timeout * 1000, signal);
    const isClosed = !team.seats.includes(seat);
    const state = isClosed ? "exited" : seat.state;
    if (isClosed ? until === "exited" : isReached()) return { pane: seat.name, state, exitCode: seat.exitCode };
    if (isClosed) throw new Refusal(`${seat.name} did not become ${until}: its pane was closed.`);
    if (seat.unstarted) throw new Refusal(`${seat.name} ${seat.unstarted.text}`);
    const cause =
      state === "exited"
        ? `exited with code ${seat.pane.exitCode}`
        : state === until
          ? "has a wake on its way"
          : `is still ${state}`;
    const look = mayCapture(caller, seat) ? ` See its screen with: capture ${seat.name}` : "";
    throw new Refusal(`${seat.name} did not become ${until}: it ${cause}.${look}`);
  },
});

export const paneCommands = [add, split, close, respawn, rename, capture, type, press, wait];
