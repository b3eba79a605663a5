// Opens the saved panes again, and says of each what became of it.
import { existsSync } from "node:fs";
import type { Occupant } from "../agents/occupants.js";
import type { Seat, Unstarted } from "../agents/seat.js";
import type { Team } from "../agents/team.js";
import type { Settings } from "../settings/schema.js";
import { operatorName } from "../shared/names.js";
import { failureOf, Refusal } from "../shared/refusal.js";
import type { Env } from "../shared/socket/protocol.js";
import type { Restored } from "../shared/socket/status.js";
import { oneLine } from "../shared/text.js";
import { occupantOf } from "../ui/specs.js";
import type { Ui } from "../ui/ui.js";
import type { SavedAgent, SavedPane, SavedRoom } from "./saved-room.js";
import { withSecrets } from "./secrets.js";

export interface Restoring {
  readonly isFresh: boolean;
  /** Each agent's own variables, from the server before a restart. */
  readonly handed: Readonly<Record<string, Env>>;
  readonly ready?: Promise<unknown> | undefined;
}

interface Comeback extends Omit<Restored, "name"> {
  readonly occupant: Occupant;
  readonly conversation?: string | undefined;
  readonly unstarted?: Unstarted;
}

export async function restorePanes(
  ui: Ui,
  saved: SavedRoom,
  { isFresh, handed, ready }: Restoring,
): Promise<Restored[]> {
  const { team } = ui;
  const comebacks = distinct(saved.panes, isFresh).map((pane) => comebackOf(pane, team, handed[pane.name]));
  const placed = (seats: readonly Seat[]): void => {
    for (const [index, seat] of seats.entries()) {
      const { conversation, unstarted } = comebacks[index]!;
      Object.assign(seat, { conversation, unstarted });
    }
    // Before the programs start, so that no wake gets in first.
    const { room } = team.site;
    if (saved.paused.includes(operatorName)) void room.pause(undefined);
    else for (const { member } of seats) if (member && saved.paused.includes(member.name)) void room.pause(member.id);
  };
  const occupants = comebacks.map(({ occupant }) => occupant);
  await ui.opener.open(occupants, { windows: saved.windows, placed, ready });
  return comebacks.map(({ occupant: { name }, outcome, text }) => ({ name, outcome, text }));
}

export function canResume(provider: string, settings: Settings): boolean {
  const custom = settings.providers[provider];
  return custom?.command === undefined || custom.resume_args !== undefined;
}

/** Two panes may have been switched to one conversation by hand. Only the first gets it back. */
function distinct(panes: readonly SavedPane[], isFresh: boolean): SavedPane[] {
  const taken = new Set<string>();
  return panes.map((pane) => {
    if (pane.kind !== "agent" || !pane.conversation) return pane;
    const id = `${pane.provider} ${pane.conversation}`;
    const isKept = !isFresh && !taken.has(id);
    taken.add(id);
    return isKept ? pane : { ...pane, conversation: undefined, wasBusy: false };
  });
}

function comebackOf(pane: SavedPane, team: Team, handed: Env | undefined): Comeback {
  if (pane.kind === "agent") return agentComeback(pane, team, handed);
  if (pane.kind === "command") {
    const text = `was not run again. Enter there runs: ${oneLine(pane.command)}`;
    return waiting(pane, team, text, () => {
      if (!existsSync(pane.cwd)) throw new Refusal(`There is no folder ${pane.cwd}. Create it, or close the pane.`);
      return pane;
    });
  }
  const cwd = existsSync(pane.cwd) ? pane.cwd : team.site.cwd;
  return { occupant: { ...pane, cwd }, outcome: "new", text: `is a new shell in ${cwd}` };
}

function agentComeback(agent: SavedAgent, team: Team, handed: Env | undefined): Comeback {
  const { environment, settings } = team.site;
  const { env, lacking } = withSecrets(agent, environment.current, handed);
  const resolve = (): Occupant => occupantOf({ ...agent, env }, team);
  const { conversation } = agent;
  const waitingFor = (text: string): Comeback => ({ ...waiting(agent, team, text, resolve), conversation });
  let occupant: Occupant;
  try {
    occupant = resolve();
  } catch (error) {
    return waitingFor(`cannot start. ${failureOf(error).message}`);
  }
  if (lacking.length > 0) {
    const again = `up ${agent.provider}:${agent.name} --env ${lacking.map((name) => `${name}=…`).join(" --env ")}`;
    return waitingFor(
      `lacks ${lacking.join(" and ")}, as secrets are not stored. Enter there goes without, or: ${again}`,
    );
  }
  const cutOff = agent.wasBusy ? ". It was cut off in mid-task, so tell it to go on" : "";
  if (conversation) return { occupant, conversation, outcome: "resumed", text: `resumes its conversation${cutOff}` };
  const cause = canResume(agent.provider, settings) ? "" : `: [providers.${agent.provider}] has no resume_args`;
  return { occupant, outcome: "new", text: `starts a new conversation${cause}` };
}

/** Until it starts, the pane is no member of the room, as a shell is none. */
function waiting(spec: SavedPane, team: Team, text: string, resolve: () => Occupant): Comeback {
  const occupant: Occupant = { kind: "shell", name: spec.name, cwd: team.site.cwd };
  return { occupant, unstarted: { spec, text, resolve }, outcome: "waiting", text };
}
