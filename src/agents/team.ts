// The room's panes and their programs, from start to removal.
import { EventEmitter } from "node:events";
import type { Size } from "../../panes/geometry.js";
import { OuterLooks } from "../../panes/outer-looks.js";
import { Pane } from "../../panes/pane.js";
import type { Member } from "../room/types.js";
import { outsideMembersMax, panesMax } from "../shared/limits.js";
import { checkedName, freeName, operatorName } from "../shared/names.js";
import { checkoutOf } from "../shared/places.js";
import { failureOf, Refusal } from "../shared/refusal.js";
import { oneLine } from "../shared/text.js";
import type { Agent } from "./agent.js";
import { ByHand } from "./by-hand.js";
import { epitaph } from "./epitaph.js";
import { launchAgent, launchPlain, type PaneProgram } from "./launcher.js";
import { type Occupant, occupantsFor, type Wishes } from "./occupants.js";
import { Seat } from "./seat.js";
import { runSetUp } from "./set-up.js";
import type { Site } from "./site.js";

/** A pane gets its real size from its place in a window, before its program starts. */
const unplacedSize: Size = { cols: 80, rows: 24 };

export class Team extends EventEmitter<{
  added: [seats: readonly Seat[]];
  removed: [seat: Seat];
  changed: [seat: Seat];
}> {
  seats: readonly Seat[] = [];
  readonly looks = new OuterLooks();
  readonly byHand = new ByHand(this);
  private readonly restarting = new Set<Seat>();
  isClosing = false;

  constructor(readonly site: Site) {
    super();
    // Each `wait` listens, and scripts run many at once.
    this.setMaxListeners(0);
  }

  get names(): string[] {
    return [...new Set(this.seats.flatMap((seat) => [seat.name, seat.occupant.name]))];
  }

  get agents(): Agent[] {
    return this.seats.flatMap(({ agent }) => agent ?? []);
  }

  /** The seats that need the operator, the longest wait first. */
  get needy(): Seat[] {
    return this.seats.filter(({ need }) => need).sort((a, b) => a.need!.since - b.need!.since);
  }

  occupantsFor(
    wishes: Wishes,
    cwd: string,
    { taken = this.names, path = this.site.environment.current.PATH ?? "" } = {},
  ): Occupant[] {
    const { providers, settings, operator } = this.site;
    // A joined machine's `claude` would meet the room's own.
    const suffix = operator.name === operatorName ? "" : `-${operator.name}`;
    return occupantsFor(wishes, { cwd, path, taken, providers, settings, suffix });
  }

  shell(): Occupant {
    return { kind: "shell", name: freeName("shell", this.names), cwd: this.site.cwd };
  }

  /** Resolves when the condition holds, the seat is removed, the time is up or the signal aborts. */
  until(seat: Seat, holds: () => boolean, timeoutMs: number | undefined, signal: AbortSignal): Promise<void> {
    seat.agent?.tracker.look();
    return new Promise((resolve) => {
      const done = (): void => {
        clearTimeout(timer);
        this.off("changed", check).off("removed", check);
        signal.removeEventListener("abort", done);
        resolve();
      };
      const check = (): void => {
        if (holds() || !this.seats.includes(seat)) done();
      };
      const timer = timeoutMs === undefined ? undefined : setTimeout(done, timeoutMs);
      this.on("changed", check).on("removed", check);
      signal.addEventListener("abort", done);
      check();
    });
  }

  /** Makes seats and their members. Nothing runs until `start`. */
  async add(occupants: readonly Occupant[]): Promise<Seat[]> {
    const taken = occupants.find(({ name }) => this.names.includes(name));
    if (taken) throw new Refusal(`The name "${taken.name}" is taken. Choose another, as in claude:${taken.name}-2.`);
    if (this.seats.length + occupants.length > panesMax) {
      throw new Refusal(`A room has at most ${panesMax} panes. Close one, or start another room.`);
    }
    const options = { size: unplacedSize, scrollbackLines: this.site.settings.scrollback, looks: this.looks };
    const seats = occupants.map((occupant) => new Seat(occupant, new Pane(options)));
    this.seats = [...this.seats, ...seats];
    try {
      for (const seat of seats) {
        seat.on("changed", () => this.emit("changed", seat));
        seat.member = await this.join(seat.occupant);
      }
    } catch (error) {
      await Promise.all(seats.map((seat) => this.remove(seat)));
      throw error;
    }
    this.emit("added", seats);
    return seats;
  }

  start(seat: Seat): void {
    if (!this.seats.includes(seat) || this.isClosing) return;
    if (seat.driver) return seat.driver.restart();
    if (seat.unstarted) {
      seat.pane.failToStart(`${seat.name} ${oneLine(seat.unstarted.text, 1000)}`);
      return seat.update();
    }
    if (seat.occupant.setUpIn) return this.setUp(seat, seat.occupant.setUpIn);
    let launched: PaneProgram | undefined;
    seat.pane.once("exit", (code) => {
      const wasResuming = seat.conversation !== undefined && seat.agent?.hasHadPrompt === false;
      launched?.end();
      this.onExit(seat, code, wasResuming);
    });
    try {
      launched = this.launch(seat);
      seat.pane.start(launched.program);
    } catch (error) {
      seat.pane.failToStart(oneLine(failureOf(error).message, 1000));
    }
    seat.update();
  }

  /** Starts the pane's program again, ending it first if need be. An agent resumes its conversation unless `isFresh`. */
  async respawn(seat: Seat, isFresh: boolean): Promise<void> {
    if (this.restarting.has(seat)) throw new Refusal(`${seat.name} is restarting already. Give it a moment.`);
    this.restarting.add(seat);
    try {
      await seat.pane.stop();
      if (isFresh) seat.conversation = undefined;
      if (!this.seats.includes(seat)) return;
      const occupant = seat.unstarted ? { ...seat.unstarted.resolve(), name: seat.name } : seat.occupant;
      seat.member = await this.join(occupant);
      if (seat.unstarted) [seat.occupant, seat.unstarted] = [occupant, undefined];
      this.start(seat);
    } finally {
      this.restarting.delete(seat);
    }
  }

  async rename(seat: Seat, spelling: string): Promise<void> {
    const name = checkedName(spelling);
    if (name !== seat.name && this.names.includes(name))
      throw new Refusal(`The name "${name}" is taken. Choose another.`);
    const member = seat.agent?.member ?? seat.member;
    if (member) await this.site.room.rename({ member: member.id, name });
    if (seat.agent) seat.agent.member = { ...seat.agent.member, name };
    if (member?.id === seat.member?.id) {
      seat.member = seat.member && { ...seat.member, name };
      seat.occupant = { ...seat.occupant, name };
    }
    seat.update();
  }

  /** A member with no pane, which reads its mail when it likes. It is here until `end` is called. */
  async enlist(spelling: string | undefined, cwd: string): Promise<{ url: string; ticket: string; end(): void }> {
    const { room, tickets, url } = this.site;
    const members = await room.members();
    if (members.filter(({ kind }) => kind === "outside").length >= outsideMembersMax) {
      throw new Refusal(`The room has ${outsideMembersMax} outside members, the limit. End one of them first.`);
    }
    const present = members.map(({ name }) => name);
    const name = spelling === undefined ? freeName("guest", [...present, ...this.names]) : checkedName(spelling);
    if (this.names.includes(name)) throw new Refusal(`The name "${name}" is taken. Choose another.`);
    const member = await room.join({ name, kind: "outside", provider: null, checkout: checkoutOf(cwd) });
    const { ticket, revoke } = tickets.issue({ member });
    const end = (): void => {
      // The ticket of a member that was removed is dead already, and its name may be another's by now.
      if (revoke() && !this.isClosing) void room.leave(member.id);
    };
    return { url, ticket, end };
  }

  async remove(seat: Seat): Promise<void> {
    if (!this.seats.includes(seat)) return;
    this.seats = this.seats.filter((each) => each !== seat);
    this.emit("removed", seat);
    await seat.pane.dispose();
    if (seat.member && !this.isClosing) await this.site.room.leave(seat.member.id);
  }

  async close(): Promise<void> {
    this.isClosing = true;
    await Promise.all(this.seats.map((seat) => seat.pane.stop()));
  }

  async join(occupant: Occupant): Promise<Member | undefined> {
    if (occupant.kind === "shell") return undefined;
    const provider = occupant.kind === "agent" ? occupant.provider.name : null;
    return this.site.room.join({
      name: occupant.name,
      kind: occupant.kind,
      provider,
      checkout: checkoutOf(occupant.cwd),
    });
  }

  /** It runs once, so that a set-up that cannot succeed does not keep the agent out. */
  private setUp(seat: Seat, folder: string): void {
    seat.occupant = { ...seat.occupant, setUpIn: undefined };
    runSetUp(this.site, seat.pane, folder, (code) => {
      if (this.isClosing || !this.seats.includes(seat)) return;
      if (code === 0 && !this.restarting.has(seat)) return this.start(seat);
      if (seat.member) void this.site.room.exit({ member: seat.member.id, code });
      seat.update();
    });
  }

  private launch(seat: Seat): PaneProgram {
    const { occupant, conversation } = seat;
    if (occupant.kind !== "agent") return launchPlain(this.site, seat, occupant);
    const env = this.site.environment.current;
    return launchAgent(this.site, seat, {
      occupant,
      member: seat.member!,
      env,
      conversation,
      group: () => seat.pane.pid,
    });
  }

  private onExit(seat: Seat, code: number, wasResuming: boolean): void {
    if (this.isClosing || !this.seats.includes(seat)) return;
    if (seat.member) void this.site.room.exit({ member: seat.member.id, code });
    if (this.restarting.has(seat)) return;
    if (code !== 0) seat.pane.print(epitaph(seat, code, wasResuming));
    // Leaving a shell is how one closes its pane. Anything else stays, so that its last words can be read.
    if (seat.occupant.kind === "shell" && code === 0) setImmediate(() => void this.remove(seat));
    seat.update();
  }
}
