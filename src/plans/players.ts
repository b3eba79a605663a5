import { type AgentOccupant, programOf } from "../agents/occupants.js";
import type { Seat } from "../agents/seat.js";
import type { Team } from "../agents/team.js";
import type { RunInput } from "../commands/runs.js";
import { freeName } from "../shared/names.js";
import { Refusal } from "../shared/refusal.js";
import type { Ui } from "../ui/ui.js";
import { cast, namesOf, racingRoles, usualCastSize } from "./casting.js";
import type { Plan } from "./plan.js";

export interface Player {
  readonly name: string;
  /** What the plan's steps may call it. */
  readonly goesBy: readonly string[];
  readonly isRacer: boolean;
  /** Undefined for one that runs already. */
  readonly occupant: AgentOccupant | undefined;
}

function installedProviders({ site }: Team, count: number): string[] {
  const found = site.providers.filter((provider) => programOf(provider, site.environment.current.PATH ?? ""));
  if (count > 0 && found.length === 0)
    throw new Refusal("No agent CLI is on the PATH. See which can be used with: doctor");
  return Array.from({ length: count }, (_, at) => found[at % found.length]!.name);
}

export function usedSeat(ui: Ui, name: string): Seat {
  const seat = ui.seatFor(name);
  if (!seat.agent) throw new Refusal(`${seat.name} runs no agent. Give --use one that is running.`);
  if (seat.onReport)
    throw new Refusal(`${seat.name} has work to report on already. Wait for it, or use another agent.`);
  return seat;
}

/** By the names that the user gave, which panes may have already. */
function agentsToStart(team: Team, input: RunInput, agents: string[], folder: string): AgentOccupant[] {
  const { args, role, env } = input;
  const names = team.occupantsFor({ agents }, folder, { taken: [] }).map(({ name }) => name);
  if (input.model && names.length === 0)
    throw new Refusal("--model is for agents that the run starts. Leave it out.", true);
  const forEach = (value: string): string[] => names.map((name) => `${name}=${value}`);
  // A model with no name is for all of them. It comes first, so that one with a name overrides it.
  const model = input.model && [
    ...input.model.filter((each) => !each.includes("=")).flatMap(forEach),
    ...input.model.filter((each) => each.includes("=")),
  ];
  const wishes = { agents, args, role, env, model, dir: forEach(folder) };
  return team.occupantsFor(wishes, folder, { taken: [] }) as AgentOccupant[];
}

interface Casting {
  readonly input: RunInput;
  readonly plan: Plan;
  readonly used: readonly Seat[];
  readonly folder: string;
  /** The name of the run's own pane. */
  readonly runName: string;
}

export function playersFor(team: Team, { input, plan, used, folder, runName }: Casting): Player[] {
  const providers = input.agents ?? installedProviders(team, used.length > 0 ? 0 : usualCastSize(plan));
  const running = used.map(({ name, agent }) => ({ name, role: agent!.role }));
  const starting = agentsToStart(team, input, providers, folder);
  const roles = cast(plan, [...running, ...starting]);
  const taken = [...team.names, runName];
  return [...running, ...starting].map((agent, at) => {
    const role = roles[at];
    const part = { goesBy: namesOf(plan, agent.name, role), isRacer: racingRoles(plan).includes(role ?? "") };
    const toStart = starting[at - running.length];
    if (toStart) {
      const name = freeName(agent.name, taken);
      taken.push(name);
      return { ...part, name, occupant: { ...toStart, name, role: agent.role ?? role } };
    }
    if (!part.isRacer) return { ...part, name: agent.name, occupant: undefined };
    throw new Refusal(
      "Each agent of a race starts in a worktree of its own, so --use cannot take part. Name providers.",
      true,
    );
  });
}
