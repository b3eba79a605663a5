// A room's panes and windows as plain data, which can be saved and opened again.
import type { Layout } from "../../panes/layout.js";
import type { LayoutPreset } from "../../panes/layout-presets.js";
import type { AgentOccupant, Occupant } from "../agents/occupants.js";
import type { Seat } from "../agents/seat.js";
import type { Team } from "../agents/team.js";
import { checkedName } from "../shared/names.js";
import type { Env } from "../shared/socket/protocol.js";
import type { Ui } from "./ui.js";

export interface AgentSpec {
  readonly kind: "agent";
  readonly provider: string;
  /** These two come on top of what the settings give the agent. */
  readonly args?: readonly string[] | undefined;
  readonly env?: Env | undefined;
  readonly model?: string | undefined;
  readonly role?: string | undefined;
}

/** `cwd` is a whole path. A pane is in a worktree if its folder is. */
export type PaneSpec = { readonly name: string; readonly cwd: string } & (
  | AgentSpec
  | { readonly kind: "command"; readonly command: string }
  | { readonly kind: "shell" }
);

/** Panes go by their names, and the console by "console". A name that no pane has is passed over. */
export interface WindowSpec {
  readonly number?: number | undefined;
  readonly name?: string | undefined;
  readonly panes: readonly string[];
  readonly preset?: LayoutPreset | undefined;
  /** An arrangement by hand, which overrides the preset. */
  readonly layout?: Layout<string> | undefined;
  readonly focus?: string | undefined;
  readonly isZoomed?: boolean | undefined;
  readonly isShown?: boolean | undefined;
  /** It opens behind the shown window, if there is one. */
  readonly isBackground?: boolean | undefined;
}

interface RoomSpec {
  readonly panes: readonly PaneSpec[];
  /** A pane that is in none of them joins the shown one. */
  readonly windows: readonly WindowSpec[];
}

export function specOfRoom({ team, workspace }: Ui): RoomSpec {
  return {
    panes: team.seats.filter(({ driver }) => !driver).map(specIn),
    windows: workspace.windows.map((window) => ({ ...window.spec, isShown: window === workspace.window })),
  };
}

/** A shell in which an agent was started by hand counts as that agent. */
function specIn({ name, unstarted, startedByHand, occupant }: Seat): PaneSpec {
  return { ...(unstarted?.spec ?? specOf(startedByHand ?? occupant)), name };
}

export function specOf(occupant: Occupant): PaneSpec {
  const { kind, name, cwd } = occupant;
  if (kind === "shell") return { kind, name, cwd };
  if (kind === "command") return { kind, name, cwd, command: occupant.command };
  const { provider, model, role, own } = occupant;
  return { kind, name, cwd, provider: provider.name, model, role, ...own };
}

export function occupantOf(pane: PaneSpec, team: Team): Occupant {
  const name = checkedName(pane.name);
  if (pane.kind !== "agent") return { ...pane, name };
  const given = (value: string | undefined): string[] => (value === undefined ? [] : [`${name}=${value}`]);
  const wishes = { dir: given(pane.cwd), model: given(pane.model), role: given(pane.role) };
  const [agent] = team.occupantsFor({ agents: [`${pane.provider}:${name}`], ...wishes }, pane.cwd) as [AgentOccupant];
  const { args = [], env = {} } = pane;
  return { ...agent, args: [...agent.args, ...args], env: { ...agent.env, ...env }, own: { args, env } };
}
