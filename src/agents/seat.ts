import { EventEmitter } from "node:events";
import type { Pane } from "../../panes/pane.js";
import type { StatusReport } from "../../panes/signals.js";
import type { PaneState } from "../../providers/verdict.js";
import type { Member } from "../room/types.js";
import type { PaneSpec } from "../ui/specs.js";
import type { Agent } from "./agent.js";
import { type Need, needOf } from "./needs.js";
import type { AgentOccupant, Occupant } from "./occupants.js";
import { record } from "./recorder.js";

/** What a restored pane waits to run: a command that is not rerun unasked, or an agent that could not start. */
export interface Unstarted {
  readonly spec: PaneSpec;
  /** Why it waits, after its name. */
  readonly text: string;
  /** Refuses if it still cannot start. */
  resolve(): Occupant;
}

/** A part of agentmux that fills a pane itself, as a run does its view. Such a pane is not saved. */
export interface Driver {
  readonly need?: Need | undefined;
  /** Takes the operator's typing, if no program is to get it. */
  type?(input: string): void;
  restart(): void;
}

/** An agent that was started by hand, and has failed back into the pane's shell. */
export interface Fallen {
  readonly occupant: AgentOccupant;
  readonly conversation: string;
  readonly code: number;
}

export interface Report {
  readonly summary: string;
  readonly failed: boolean;
}

/** A pane and whoever is in it. It outlives its program, so a name, a place and a conversation survive a restart. */
export class Seat extends EventEmitter<{ changed: []; resume: [fallen: Fallen] }> {
  /** Absent for the operator's own shell. */
  member: Member | undefined;
  /** The running agent: the pane's own program, or one started by hand in its shell. */
  agent: Agent | undefined;
  /** What was asked for, if that agent was started by hand. */
  startedByHand: AgentOccupant | undefined;
  /** Until the next key: Enter resumes it, and any other goes to the shell. */
  fallen: Fallen | undefined;
  conversation: string | undefined;
  /** Set while someone wants this agent's `report`, which makes that a tool of its. Resolves to what the agent is told. */
  onReport: ((report: Report) => Promise<string>) | undefined;
  unstarted: Unstarted | undefined;
  /** The last status report of whatever runs in the pane. */
  lastReport: StatusReport | undefined;
  startedAt = Date.now();
  /** Everyone invited may watch its screen. */
  isShared = false;
  /** Its branch, if it is in another checkout than the room's own. */
  place: string | undefined;
  need: (Need & { readonly since: number }) | undefined;
  /** The last need, kept while the screen is one that no rule knows: a resize wipes a dialog for a moment. */
  private lastNeed: Seat["need"];

  constructor(
    public occupant: Occupant,
    readonly pane: Pane,
  ) {
    super();
    pane.on("signal", (signal) => {
      if (signal.type === "status") this.lastReport = signal.report;
    });
  }

  get name(): string {
    return this.agent?.member.name ?? this.occupant.name;
  }

  get driver(): Driver | undefined {
    return this.occupant.driver;
  }

  get provider(): string | null {
    return this.agent?.provider.name ?? (this.occupant.kind === "agent" ? this.occupant.provider.name : null);
  }

  /** Null while the program runs, and if it never did. */
  get exitCode(): number | null {
    return this.unstarted ? null : (this.pane.exitCode ?? null);
  }

  get state(): PaneState {
    if (this.pane.exitCode !== undefined) return "exited";
    return this.agent?.verdict.state ?? (this.occupant.kind === "agent" ? "starting" : "unknown");
  }

  /** The operator's typing. Returns false if the program is gone or takes no more. */
  type(input: string | Buffer): boolean {
    if (this.driver?.type) {
      this.driver.type(input.toString());
      return true;
    }
    const { fallen } = this;
    if (fallen) {
      this.fallen = undefined;
      this.update();
      if (input.toString() === "\r") return this.emit("resume", fallen);
    }
    this.agent?.guard.sawDialog("typed");
    return this.agent ? this.agent.waker.type(Buffer.from(input)) : this.pane.write(input);
  }

  record(path: string, done: Promise<unknown>): Promise<void> {
    return record(this, path, done);
  }

  /** Call after anything that may change the name, the state or the need. */
  update(): void {
    const now = Date.now();
    const need = needOf(this, now);
    const earlier = this.need ?? this.unansweredDialog;
    this.need = need && { ...need, since: need.kind === earlier?.kind ? earlier.since : now };
    if (this.need || !this.mayBeRedrawing) this.lastNeed = this.need;
    this.emit("changed");
  }

  /** A limit's menu opens in mid-turn. While it is wiped the CLI passes for working, so only its prompt ends the limit. */
  private get mayBeRedrawing(): boolean {
    if (this.state === "unknown" || this.state === "starting") return true;
    return this.lastNeed?.kind === "limit" && this.agent?.verdict.prompt === undefined;
  }

  private get unansweredDialog(): Seat["need"] {
    const { lastNeed, agent } = this;
    const isDialog = lastNeed?.kind === "dialog" || lastNeed?.kind === "limit";
    return isDialog && agent && agent.waker.lastInputAt < lastNeed.since ? lastNeed : undefined;
  }
}
