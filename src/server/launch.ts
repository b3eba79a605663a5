// The server's half of `up`: start what was asked for and is not running yet, or bring back what ran before.

import { once } from "node:events";
import { clamp, sizeMax } from "../../panes/geometry.js";
import { type Occupant, programIn } from "../agents/occupants.js";
import type { Seat } from "../agents/seat.js";
import type { Team } from "../agents/team.js";
import type { LaunchInput } from "../commands/rooms.js";
import type { SavedRoom } from "../recovery/saved-room.js";
import { terminalSizeMin } from "../shared/limits.js";
import { freeName } from "../shared/names.js";
import { failureOf, Refusal } from "../shared/refusal.js";
import type { Launched, Restored } from "../shared/socket/status.js";
import type { Overlay } from "../ui/overlays/overlays.js";
import { restoreOverlay, showProblem } from "../ui/overlays/restore.js";
import { specOf } from "../ui/specs.js";
import type { Server } from "./server.js";
import { welcome } from "./welcome.js";

/** Programs ask for the terminal's colours as they start, so they wait until it has told us, or this long. */
const greetingMsMax = 400;

type Outcome = Omit<Launched, "room">;

export class Launcher {
  /** Open while the operator has yet to say whether to restore the room. */
  private offer: Overlay | undefined;

  constructor(private readonly server: Server) {}

  async launch(input: LaunchInput, cwd: string): Promise<Outcome> {
    const { team, ui } = this.server;
    team.site.config.refresh();
    const isNew = ui.workspace.isEmpty || this.offer !== undefined;
    if (input.run || input.onlyRestores) return this.launchRun(input, cwd, isNew);
    const outcome = await this.resuming(input, () => (isNew ? this.open(input, cwd) : this.add(input, cwd)));
    if (isNew && !this.offer) await this.recoverRuns(true);
    return outcome;
  }

  /** What a crash left comes back first, or the run's panes would be saved over it. */
  private async launchRun(input: LaunchInput, cwd: string, isNew: boolean): Promise<Outcome> {
    const { server } = this;
    const { run, terminal, env } = input;
    const plan = run && (await (await import("../plans/library.js")).planToRun(run.plan, cwd, undefined));
    server.team.site.environment.follow(env);
    if (isNew) {
      this.fitTo(terminal);
      const saved = server.recovery.restorable(false);
      if (saved && !saved.isDown) await this.resuming(input, () => this.restore(saved, input));
      await this.recoverRuns(true);
    }
    if (!plan) return { started: [] };
    return { started: [], run: await (await server.runs()).start(run, plan, cwd, terminal !== undefined) };
  }

  private async recoverRuns(goOn: boolean): Promise<void> {
    // A damaged room opens all the same, and says so itself.
    await this.server.team.site.room.missWorkers().catch(() => {});
    const open = await this.server.team.site.room.runIds({ limit: 1, state: "running" }).catch(() => []);
    if (open.length > 0) await (await this.server.runs()).recover(goOn);
  }

  private fitTo(terminal: LaunchInput["terminal"]): void {
    if (!terminal) return;
    const fitted = (side: "cols" | "rows"): number => clamp(terminal[side], terminalSizeMin[side], sizeMax[side]);
    this.server.ui.workspace.resize({ cols: fitted("cols"), rows: fitted("rows") });
  }

  private async restore(saved: SavedRoom, { fresh, handed }: LaunchInput, ready?: Promise<unknown>): Promise<Outcome> {
    this.server.team.site.config.resume();
    const restored = await this.server.recovery.restore(saved, {
      isFresh: fresh === true,
      handed: handed ?? {},
      ready,
    });
    return { started: namesOf(restored.filter(({ outcome }) => outcome !== "waiting")), restored };
  }

  private wanted({ wishes, env }: LaunchInput, cwd: string): Occupant[] {
    return this.server.team.occupantsFor(wishes, cwd, { taken: [], path: env.PATH ?? "" });
  }

  /** Agents that `start` adds get their last conversations. Nothing is saved until it is through. */
  private async resuming({ fresh }: LaunchInput, start: () => Promise<Outcome>): Promise<Outcome> {
    const { team, recovery } = this.server;
    const resumed: Restored[] = [];
    const resume = (seats: readonly Seat[]): void => void resumed.push(...recovery.resume(seats));
    if (!fresh) team.on("added", resume);
    try {
      const outcome = await recovery.saver.after(start);
      return resumed.length > 0 ? { restored: resumed, ...outcome } : outcome;
    } finally {
      team.off("added", resume);
    }
  }

  private async add(input: LaunchInput, cwd: string): Promise<Outcome> {
    const { team, layouts } = this.server;
    const { env, fresh = false } = input;
    const layout = input.layout === undefined ? undefined : layouts.teamFor(input);
    if (layout) return { started: await layouts.open(layout, input, cwd) };
    const wanted = this.wanted(input, cwd);
    const missing = missingAmong(wanted, team);
    const exited = team.seats.filter((seat) => {
      const occupant = wanted.find((each) => isRunning(each, seat));
      if (occupant && seat.unstarted) seat.unstarted = { ...seat.unstarted, resolve: () => occupant };
      // A command that has ended has done its job, and `up` is also how one comes back to read its output.
      return occupant && seat.pane.exitCode !== undefined && (occupant.kind === "agent" || seat.unstarted);
    });
    if (missing.length + exited.length === 0) {
      if (fresh) throw new Refusal("The room is running. Give an agent a new conversation with: respawn NAME --fresh");
      return { started: [] };
    }
    team.site.environment.follow(env);
    const added = missing.length > 0 ? await layouts.start(missing) : [];
    await Promise.all(exited.map((seat) => team.respawn(seat, fresh)));
    return { started: namesOf([...added, ...exited]) };
  }

  private async open(input: LaunchInput, cwd: string): Promise<Outcome> {
    const { ui, recovery } = this.server;
    const { terminal, fresh } = input;
    const saved = this.dueForRestore(input);
    this.fitTo(terminal);
    if (saved && terminal && !fresh) {
      if (!this.offer) this.makeOffer(saved, input, cwd);
      return { started: [] };
    }
    const ready = terminal && once(ui, "greeted", { signal: AbortSignal.timeout(greetingMsMax) }).catch(() => {});
    if (saved) return this.restore(saved, input, ready);
    const started = await this.openAnew(input, cwd, ready);
    const { problem } = recovery;
    if (problem) showProblem(ui, problem);
    return { started, problem };
  }

  /** After `down`, the project's team comes before the last one, so that a change to its file takes effect. */
  private dueForRestore(input: LaunchInput): SavedRoom | undefined {
    const { recovery, layouts } = this.server;
    if (namesPanes(input) || input.layout !== undefined) return undefined;
    const saved = recovery.restorable(input.handed !== undefined);
    return saved?.isDown && layouts.teamFor(input) ? undefined : saved;
  }

  private async openAnew(input: LaunchInput, cwd: string, ready?: Promise<unknown>): Promise<string[]> {
    const { team, ui, layouts } = this.server;
    const { hasConsole, terminal } = input;
    const layout = namesPanes(input) ? undefined : layouts.teamFor(input);
    if (layout) return layouts.open(layout, input, cwd, ready);
    const wanted = this.wanted(input, cwd);
    const placed = (): void => void (hasConsole && ui.workspace.focus(ui.console));
    const seats = await layouts.start(wanted.length > 0 ? wanted : [team.shell()], { placed, ready });
    if (wanted.length === 0 && terminal) welcome(this.server, seats[0]!, cwd);
    return namesOf(seats);
  }

  /** Over the console alone, which shows what was last said. */
  private makeOffer(saved: SavedRoom, input: LaunchInput, cwd: string): void {
    const { server } = this;
    const { ui, team } = server;
    const failed = (error: unknown): void => ui.tell(failureOf(error).message, true);
    const anew = async (): Promise<Outcome> => ({
      started: team.seats.length > 0 ? [] : await this.openAnew(input, cwd),
    });
    this.offer = restoreOverlay(saved, {
      restore: (fresh) => void server.launch({ ...input, terminal: undefined, fresh }, cwd).catch(failed),
      closed: () => {
        if (!this.offer) return;
        this.offer = undefined;
        server.afterLaunches(() => this.resuming(input, anew).then(() => this.recoverRuns(false))).catch(failed);
      },
    });
    team.once("added", () => this.withdrawOffer());
    // Or the old messages would share the colours out in their own order.
    for (const { kind, name } of saved.panes) if (kind === "agent") ui.roster.colourOf(name);
    ui.workspace.add([ui.console]);
    ui.overlays.open(this.offer);
  }

  private withdrawOffer(): void {
    const { offer } = this;
    this.offer = undefined;
    if (offer) this.server.ui.overlays.close(offer);
  }
}

function namesPanes({ wishes }: LaunchInput): boolean {
  return Boolean(wishes.agents?.length || wishes.cmd?.length);
}

function namesOf(panes: readonly { readonly name: string }[]): string[] {
  return panes.map(({ name }) => name);
}

/** Running `up` again with the same words attaches, and starts nothing twice. */
function missingAmong(wanted: readonly Occupant[], team: Team): Occupant[] {
  const missing = wanted.filter((occupant) => !team.seats.some((seat) => isRunning(occupant, seat)));
  const taken = team.names;
  return missing.map((occupant) => {
    // The user did not choose a command's name, so `npm test` may join `npm start`.
    const name = occupant.kind === "command" ? freeName(programIn(occupant.command), taken) : occupant.name;
    taken.push(name);
    return { ...occupant, name };
  });
}

function isRunning(wanted: Occupant, { name, occupant, unstarted }: Seat): boolean {
  const there = unstarted ? { ...unstarted.spec, name } : specOf(occupant);
  if (wanted.kind === "command") return there.kind === "command" && wanted.command === there.command;
  return (
    wanted.kind === "agent" &&
    there.kind === "agent" &&
    wanted.name === there.name &&
    wanted.provider.name === there.provider
  );
}
