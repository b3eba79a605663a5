// The settings' layouts in a running room: opening one, and saving the windows as one.
import { join, relative } from "node:path";
import { checkedFolder, type Occupant, type Wishes } from "../agents/occupants.js";
import type { Seat } from "../agents/seat.js";
import { branchOf } from "../checkout/worktree.js";
import type { LaunchInput } from "../commands/rooms.js";
import { type Saved, type SavedPane, saveLayout } from "../settings/save-layout.js";
import { entryOf, type TeamSpec, teamOf } from "../settings/team.js";
import { untrustedNotice } from "../settings/trust.js";
import { consoleName } from "../shared/names.js";
import { isWithin } from "../shared/places.js";
import { Refusal } from "../shared/refusal.js";
import type { Opener } from "../ui/opener.js";
import { type PaneSpec, specOfRoom, type WindowSpec } from "../ui/specs.js";
import type { Server } from "./server.js";

export class Layouts {
  /** So that `up --layout NAME` is also the way back to it, and leaves the windows as they have become. */
  private lastOpened: string | undefined;

  constructor(private readonly server: Server) {}

  /** What `up` starts if it names no pane. Undefined if the settings have no team. */
  teamFor({ layout, terminal }: LaunchInput): TeamSpec | undefined {
    const { config } = this.server.team.site;
    // The operator at a terminal was asked, and said no. A script must not get another team than the file's.
    const isOthers = layout === undefined ? terminal : entryOf(config.settings.layouts, layout.toLowerCase());
    if (config.untrusted && !isOthers) throw new Refusal(untrustedNotice(config.untrusted));
    return teamOf(config.current, config.checkout, layout);
  }

  /** Starts the panes that are missing, and moves those that run to their places. Returns the names of the first. */
  async open(spec: TeamSpec, input: LaunchInput, cwd: string, ready?: Promise<unknown>): Promise<string[]> {
    const { team, ui } = this.server;
    const isRunning = ({ name, kind }: Occupant): boolean =>
      team.seats.some(
        ({ occupant, unstarted }) => occupant.name === name && (unstarted?.spec ?? occupant).kind === kind,
      );
    const agents = team.occupantsFor(this.wishesFor(spec, input.wishes), cwd, {
      taken: [],
      path: input.env.PATH ?? "",
    });
    const missing = [...agents, ...spec.others].filter((occupant) => !isRunning(occupant));
    for (const occupant of missing) checkedFolder(occupant.cwd);
    if (missing.length === 0 && this.lastOpened === JSON.stringify(spec)) return [];
    const windows = spec.windows.map((window) => ({
      ...window,
      panes: window.panes.filter((name) => input.hasConsole || name !== consoleName),
      focus: consoleName,
    }));
    const placed = (): void => ui.workspace.rearrange(windows);
    team.site.environment.follow(input.env);
    await this.start(missing, { windows, placed, ready });
    this.lastOpened = JSON.stringify(spec);
    return missing.map(({ name }) => name);
  }

  /** Opens panes, in a worktree where the settings ask for one. */
  async start(occupants: readonly Occupant[], opening?: Parameters<Opener["open"]>[1]): Promise<Seat[]> {
    const { team, ui, worktrees } = this.server;
    let seats: Seat[] = [];
    await worktrees.startInWorktrees(team, occupants, undefined, async (moved) => {
      seats = await ui.opener.open(moved, opening);
    });
    return seats;
  }

  async save(name: string): Promise<Saved> {
    const { ui, team } = this.server;
    const { config } = team.site;
    const { panes, windows } = specOfRoom(ui);
    const names = new Map(ui.workspace.windows.map((window) => [window.number, window.name]));
    const named = windows.map((window): WindowSpec => ({ ...window, name: names.get(window.number!) }));
    const saved = saveLayout(config, name, await Promise.all(panes.map((pane) => this.outOfWorktree(pane))), named);
    config.refresh();
    return saved;
  }

  /** The flags still apply. An agent with no folder of its own starts at the top of the checkout. */
  private wishesFor({ agents }: TeamSpec, flags: Wishes): Wishes {
    const { settings, checkout } = this.server.team.site.config;
    const homeless = agents
      .map((agent) => agent.split(":"))
      .filter((names) => names.every((name) => entryOf(settings.agents, name)?.dir === undefined));
    return { ...flags, agents, dir: [...homeless.map(([, name]) => `${name}=${checkout}`), ...(flags.dir ?? [])] };
  }

  private async outOfWorktree(pane: PaneSpec): Promise<SavedPane> {
    const tree = (await this.server.team.site.room.worktrees()).find(({ path }) => isWithin(pane.cwd, path));
    if (!tree) return pane;
    const worktree = tree.name === pane.name || ((await branchOf(tree.path)) ?? true);
    return { ...pane, cwd: join(tree.origin, relative(tree.path, pane.cwd)), worktree };
  }
}
