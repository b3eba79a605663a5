// A run's window: its live view, its agents and the panes for its commands.
import type { Occupant } from "../../agents/occupants.js";
import type { Driver, Seat } from "../../agents/seat.js";
import { withSecrets } from "../../recovery/secrets.js";
import { freeName } from "../../shared/names.js";
import { checkoutOf } from "../../shared/places.js";
import { Refusal } from "../../shared/refusal.js";
import type { Env } from "../../shared/socket/protocol.js";
import { occupantOf } from "../../ui/specs.js";
import type { Tile } from "../../ui/tile.js";
import type { Ui } from "../../ui/ui.js";
import type { Window } from "../../ui/window.js";
import type { Setup } from "../entries.js";
import { CommandPane } from "./command-pane.js";
import { stageLayout } from "./stage-layout.js";

/** Each agent's own variables. The secrets among them are in no file. */
export type Variables = ReadonlyMap<string, Env>;

export class Stage {
  variables: Variables = new Map();
  /** By the names that they had when the run began. */
  private readonly agents = new Map<string, Seat>();
  private readonly unstarted = new Set<Seat>();
  private readonly commandPanes = new Map<Seat, CommandPane>();
  private viewSeat: Seat | undefined;

  constructor(
    private readonly ui: Ui,
    private readonly setup: Setup,
  ) {}

  get view(): Seat | undefined {
    return this.ifOpen(this.viewSeat);
  }

  get isShown(): boolean {
    return this.window !== undefined && this.window === this.ui.workspace.window;
  }

  /** The panes that the run opened. */
  get ownSeats(): Seat[] {
    return [this.viewSeat, ...this.commandPanes.keys(), ...this.ownAgents].flatMap((seat) => this.ifOpen(seat) ?? []);
  }

  /** Undefined once its pane is closed. */
  agent(name: string): Seat | undefined {
    return this.ifOpen(this.agents.get(name));
  }

  /** Opens what is missing: all of it for a new run, and after a crash what was not restored. Agents wait for `start`. */
  async open(view: Driver, isShown: boolean): Promise<void> {
    const { team } = this.ui;
    const { id, agents, places, plan } = this.setup;
    const missing = agents.filter(({ name }) => !this.agent(name) && !this.adopt(name));
    const occupants = missing.map(({ name, pane }) => {
      if (!pane) throw new Refusal(`${name} is not running. Start it, then: runs resume ${id}`);
      const { env, lacking } = withSecrets(pane, team.site.environment.current, this.variables.get(name));
      if (lacking.length === 0) return occupantOf({ ...pane, env }, team);
      const again = `add ${pane.provider}:${name} --dir ${pane.cwd} --env ${lacking.join("=… --env ")}=…`;
      throw new Refusal(`${name} lacks ${lacking.join(" and ")}, as secrets are not stored. Start it with: ${again}`);
    });
    const hasCommands = plan.steps.some(({ kind }) => kind === "command");
    const paneless = places.filter(({ cwd }) => !this.freeCommandPane(cwd));
    const drivers = hasCommands ? paneless.map(({ cwd }) => new CommandPane(cwd)) : [];
    const viewOccupant = { kind: "shell", name: freeName(`run-${id}`, team.names), cwd: team.site.cwd } as const;
    await this.add([...(this.view ? [] : [{ ...viewOccupant, driver: view }]), ...occupants], drivers);
    if (isShown) this.ui.workspace.focus(this.tileOf(this.view!));
  }

  /** Starts an agent of the run's own, if it has not started or has exited. */
  async start(name: string): Promise<void> {
    const seat = this.agent(name);
    if (!seat || !this.ownAgents.includes(seat)) return;
    if (this.unstarted.delete(seat) && seat.pane.pid === undefined) this.ui.team.start(seat);
    else if (seat.state === "exited") await this.ui.team.respawn(seat, false);
  }

  async withCommandPane<Result>(
    cwd: string,
    work: (pane: CommandPane, seat: Seat) => Promise<Result>,
  ): Promise<Result> {
    const free = this.freeCommandPane(cwd);
    const driver = free ?? new CommandPane(cwd);
    driver.isTaken = true;
    try {
      if (!free) await this.add([], [driver]);
      return await work(driver, [...this.commandPanes].find(([, each]) => each === driver)![0]);
    } finally {
      driver.isTaken = false;
    }
  }

  /** Moves the focus within the run's window, and never away from a pane that needs the operator. */
  bring(seat: Seat | undefined, isZoomed = false): void {
    const { workspace, guard } = this.ui;
    if (!seat || !this.isShown || !this.window!.tiles.includes(this.tileOf(seat))) return;
    const { seat: focused } = workspace.focused;
    if (focused !== seat && focused?.state === "blocked") return;
    if (focused === seat && isZoomed === this.window!.isZoomed) return;
    workspace.zoom(this.tileOf(seat), isZoomed);
    if (focused !== seat) guard.focusFellTo(workspace.focused);
  }

  async close(keepsView = false): Promise<void> {
    const seats = this.ownSeats.filter((seat) => !keepsView || seat !== this.viewSeat);
    await Promise.all(seats.map((seat) => this.ui.team.remove(seat)));
  }

  private get ownAgents(): Seat[] {
    return this.setup.agents.flatMap(({ name, pane }) => (pane && this.agent(name)) || []);
  }

  private get window(): Window | undefined {
    const [seat] = this.ownSeats;
    return seat && this.ui.workspace.windows.find(({ tiles }) => tiles.some((tile) => tile.seat === seat));
  }

  private ifOpen(seat: Seat | undefined): Seat | undefined {
    return seat && this.ui.team.seats.includes(seat) ? seat : undefined;
  }

  private tileOf(seat: Seat): Tile {
    return this.ui.workspace.tiles.find((tile) => tile.seat === seat)!;
  }

  /** A later run's agent may have the same name, so it must also be in one of this run's places. */
  private adopt(name: string): boolean {
    const seat = this.ui.team.seats.find((each) => each.name === name);
    if (!seat) return false;
    const { id, places } = this.setup;
    if (seat.unstarted) throw new Refusal(`${name} ${seat.unstarted.text}`);
    if (!seat.provider || !places.some(({ checkout }) => checkout === checkoutOf(seat.occupant.cwd)))
      throw new Refusal(`Another pane now has the name ${name}. Close or rename it, then: runs resume ${id}`);
    this.agents.set(name, seat);
    return true;
  }

  private freeCommandPane(cwd: string): CommandPane | undefined {
    return [...this.commandPanes].find(([seat, pane]) => this.ifOpen(seat) && pane.cwd === cwd && !pane.isTaken)?.[1];
  }

  private async add(others: readonly Occupant[], drivers: readonly CommandPane[]): Promise<void> {
    const { team, opener } = this.ui;
    const occupants = [...others];
    for (const driver of drivers) {
      const owner = this.setup.places.find(({ cwd }) => cwd === driver.cwd)?.agent ?? `run-${this.setup.id}`;
      const name = freeName(`${owner}-tests`, [...team.names, ...occupants.map((each) => each.name)]);
      occupants.push({ kind: "shell", name, cwd: driver.cwd, driver });
    }
    if (occupants.length === 0) return;
    const { window } = this;
    const spec = { name: `run-${this.setup.id}`, panes: occupants.map(({ name }) => name), isBackground: true };
    const never = new Promise(() => {});
    for (const seat of await opener.open(occupants, {
      ready: never,
      ...(window ? { into: window } : { windows: [spec] }),
    })) {
      const { driver } = seat;
      if (driver instanceof CommandPane) {
        driver.pane = seat.pane;
        this.commandPanes.set(seat, driver);
        seat.pane.on("started", () => seat.update()).on("exit", () => seat.update());
      } else if (driver) this.viewSeat = seat;
      else {
        this.agents.set(seat.name, seat);
        this.unstarted.add(seat);
      }
    }
    this.arrange();
  }

  private arrange(): void {
    const window = this.window!;
    const namesOf = (seats: readonly (Seat | undefined)[]): string[] =>
      window.tiles.flatMap(({ seat, name }) => (seat && seats.includes(seat) ? name : []));
    const [view, commands, agents] = [[this.viewSeat], [...this.commandPanes.keys()], this.ownAgents].map(namesOf);
    const layout = stageLayout(view!, commands!, agents!);
    this.ui.workspace.change(window, () => window.follow({ ...window.spec, layout }, window.tiles));
  }
}
