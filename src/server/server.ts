// The parts of one running room, which commands reach through their context, and the order in which they end.

import { resolve } from "node:path";
import type { Caller, Site } from "../agents/site.js";
import { StickKeeper } from "../agents/stick-keeper.js";
import { Team } from "../agents/team.js";
import type { ServerContext } from "../commands/command.js";
import type { LaunchInput } from "../commands/rooms.js";
import { commands } from "../commands/table.js";
import type { FarRoom } from "../machines/far-room.js";
import { keepIndexed } from "../memory/indexer.js";
import type { Runs } from "../plans/runs.js";
import { Recovery } from "../recovery/recovery.js";
import type { Ending } from "../recovery/saver.js";
import { Queue } from "../shared/flow/queue.js";
import type { Ask } from "../shared/question.js";
import { Refusal } from "../shared/refusal.js";
import type { RoomEnd } from "../shared/room-end.js";
import type { Launched } from "../shared/socket/status.js";
import { showAwayCard } from "../ui/away.js";
import { Ui } from "../ui/ui.js";
import type { Installation } from "../upgrade/successor.js";
import { Work } from "../work/work.js";
import * as worktrees from "../worktrees/index.js";
import { keepLabels } from "../worktrees/labels.js";
import { dispatchLine } from "./dispatch.js";
import { Gate } from "./gate.js";
import { Launcher } from "./launch.js";
import { Layouts } from "./layouts.js";

/** A server whose `up` died before it asked for any pane has no reason to stay. */
const firstLaunchMsMax = 30_000;

interface Stopped {
  readonly wasUsed: boolean;
  /** Processes of the room that could not be ended. */
  readonly survivors: readonly number[];
}

export class Server {
  readonly team: Team;
  readonly ui: Ui;
  readonly work: Work;
  readonly recovery: Recovery;
  readonly operator: Caller;
  readonly worktrees = worktrees;
  readonly meaning = () => import("../memory/meaning.js");
  readonly workers = () => import("../workers/workers.js");
  readonly layouts = new Layouts(this);
  readonly gate = new Gate(this);
  /** Resolves when all programs have ended and the database is closed. Says whether any was ever started. */
  readonly stopped: Promise<Stopped>;
  /** Stops the socket, HTTP and the watch on the settings. */
  closeDoors: () => void = () => {};
  private beginStop: (ending: Ending) => void = () => {};
  private readonly launcher = new Launcher(this);
  private readonly launches = new Queue();
  private loadedRuns: Promise<Runs> | undefined;
  private wasUsed = false;
  private isStopping = false;

  constructor(
    readonly thread: RoomEnd,
    /** Set on a machine that has joined another's room. It then stands in for the thread. */
    readonly far: FarRoom | undefined,
    site: Site,
    /** The package that `restart` moves the room to. A demo has none. */
    private readonly installed: string | undefined,
  ) {
    this.operator = { member: site.operator };
    this.team = new Team(site);
    const keeper = new StickKeeper(site, () => this.team.agents);
    this.team.on("changed", () => keeper.setTimer());
    keepLabels(this.team);
    keepIndexed(site.room);
    this.work = new Work(site);
    const ask: Ask = (question) => this.ui.dialogs.ask(question);
    this.ui = new Ui(this.team, (line, viewer) =>
      dispatchLine(
        line,
        this.contextFor(this.operator, {
          viewer,
          ask,
          isFromScreen: true,
          place: this.ui.workspace.focused.seat?.occupant.cwd,
        }),
      ),
    );
    this.recovery = new Recovery(this.ui);
    this.stopped = new Promise<Ending>((resolve) => {
      this.beginStop = resolve;
    }).then((ending) => this.shutDown(ending));
    this.ui.workspace.on("emptied", () => void this.stop());
    this.ui.on("returned", async (since) => {
      if (this.ui.hasConsole) await showAwayCard(this.ui, since, () => site.turns.changedSince(since));
    });
    setTimeout(() => this.wasUsed || this.stop(), firstLaunchMsMax).unref();
  }

  callerWith(ticket: string): Caller | undefined {
    return this.team.site.tickets.holderOf(ticket);
  }

  contextFor(
    caller: Caller,
    from: Partial<Pick<ServerContext, "signal" | "cwd" | "place" | "viewer" | "ask" | "stream" | "isFromScreen">>,
  ): ServerContext {
    const { team, ui } = this;
    const { signal = new AbortController().signal, cwd = team.site.cwd, viewer = ui.latestViewer } = from;
    if (from.signal) this.work.attendance.sawRequest(caller.member, signal);
    return {
      stream: from.stream,
      isFromScreen: from.isFromScreen,
      caller,
      room: team.site.room,
      team,
      ui,
      server: this,
      config: team.site.config,
      commands,
      cwd,
      place: from.place ?? cwd,
      signal,
      viewer,
      ask: from.ask,
    };
  }

  runLine(line: string, context: ServerContext): Promise<string> {
    return dispatchLine(line, context);
  }

  async launch(input: LaunchInput, cwd: string): Promise<Launched> {
    return { room: this.team.site.name, ...(await this.afterLaunches(() => this.launcher.launch(input, cwd))) };
  }

  runs(): Promise<Runs> {
    this.loadedRuns ??= import("../plans/runs.js").then(({ Runs }) => new Runs(this.ui));
    return this.loadedRuns;
  }

  /** One launch at a time, so that two `up`s at once start each pane once. */
  afterLaunches<Result>(launch: () => Promise<Result>): Promise<Result> {
    return this.launches.run(async () => {
      if (this.isStopping) throw new Refusal("The room is just going down. Run up again.");
      try {
        return await launch();
      } finally {
        this.wasUsed ||= !this.ui.workspace.isEmpty;
        if (!this.wasUsed) await this.stop();
      }
    });
  }

  /** Refuses unless the program that is installed now can take the room over. */
  async successor(asked: Partial<Installation>, cwd: string): Promise<{ version: string; start(): Promise<void> }> {
    if (!this.installed) throw new Refusal("A demo keeps nothing, so it cannot restart. Run agentmux demo again.");
    const next = {
      folder: resolve(cwd, asked.folder ?? this.installed),
      node: resolve(cwd, asked.node ?? process.execPath),
    };
    const { startSuccessor, tryOut } = await import("../upgrade/successor.js");
    const start = async (): Promise<void> => {
      if (this.isStopping) throw new Refusal("The room is just going down. Run up again.");
      await this.stop("restart");
      startSuccessor(next, this.team);
    };
    return { version: await tryOut(next, this.team.site.cwd), start };
  }

  async stop(ending: Ending = "down"): Promise<{ room: string; survivors: readonly number[] }> {
    this.isStopping = true;
    this.beginStop(ending);
    return { room: this.team.site.name, survivors: (await this.stopped).survivors };
  }

  private async shutDown(ending: Ending): Promise<Stopped> {
    const { name, room } = this.team.site;
    const parting =
      ending === "restart"
        ? { restarting: process.pid, message: `Room ${name} is restarting. Attach again in a moment.` }
        : { message: `Room ${name} is down.` };
    for (const viewer of this.ui.viewers) this.ui.detach(viewer, parting);
    await (await this.loadedRuns)?.close(ending === "down");
    const survivors = await this.recovery.closeTeam(ending);
    this.closeDoors();
    await this.gate.close();
    await room.vacate().catch(console.error);
    await this.team.site.turns.close().catch(console.error);
    await this.thread.close().catch(console.error);
    return { wasUsed: this.wasUsed, survivors };
  }
}
