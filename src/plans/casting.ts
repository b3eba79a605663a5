// Which agent plays which of a plan's roles.
import { Refusal } from "../shared/refusal.js";
import { counted, quoted } from "../shared/text.js";
import { isRace, type Plan } from "./plan.js";

interface Candidate {
  readonly name: string;
  readonly role?: string | undefined;
}

/** The roles and names that a step cannot do without. A stand-in may be missing. */
function needed({ steps }: Plan): Set<string> {
  return new Set(
    steps.flatMap((step) => (step.kind === "agent" ? step.agent : step.kind === "fan-out" ? (step.each ?? []) : [])),
  );
}

export function racingRoles({ steps }: Plan): string[] {
  return steps.flatMap((step) => (isRace(step) ? step.each : []));
}

const isRoleOf = ({ roles }: Plan, name: string | undefined): boolean => roles.some((role) => role.name === name);

/** What the plan's steps may call an agent. Where a name is also a role, it means the role. */
export function namesOf(plan: Plan, name: string, role: string | undefined): string[] {
  return [...(role ? [role] : []), ...(isRoleOf(plan, name) ? [] : [name])];
}

/** A role may stay empty. Any other name that nobody has is likely a slip. */
export function missingStandIns(plan: Plan, agents: readonly { goesBy: readonly string[] }[]): string[] {
  const standIns = new Set(plan.steps.flatMap((step) => (step.kind === "agent" && step.standIn) || []));
  return [...standIns].filter((name) => !isRoleOf(plan, name) && !agents.some(({ goesBy }) => goesBy.includes(name)));
}

/** How many agents to start when the user names none. */
export function usualCastSize(plan: Plan): number {
  return plan.roles.reduce(
    (sum, { name }) => sum + (racingRoles(plan).includes(name) ? 2 : Number(needed(plan).has(name))),
    0,
  );
}

/** Each player's role. One that has a role's name, or was given that role, takes it. The others fill the rest in order. */
export function cast(plan: Plan, players: readonly Candidate[]): (string | undefined)[] {
  const called = needed(plan);
  const isRole = (name: string | undefined): boolean => isRoleOf(plan, name);
  const isNamed = (name: string): boolean =>
    plan.steps.some((step) => step.kind === "agent" && [step.agent, step.standIn].includes(name));
  const roles = players.map(({ name, role }) => [role, name].find(isRole));
  for (const [at, { name }] of players.entries()) {
    if (roles[at] || isNamed(name)) continue;
    roles[at] = plan.roles.find((role) => role.isMany || !roles.includes(role.name))?.name;
    if (!roles[at])
      throw new Refusal(
        `The plan ${plan.name} has no part for ${name}. Leave it out, or see: plan show ${plan.name}`,
        true,
      );
  }
  const missing = [...called].find(
    (name) => !roles.includes(name) && (isRole(name) || !players.some((player) => player.name === name)),
  );
  if (!missing) return roles;
  const wayOut = `Name one more, as in codex:${missing}`;
  throw new Refusal(
    `The plan ${plan.name} needs an agent as ${quoted(missing)}, and none is left of ${counted(players.length, "agent")}. ${wayOut}`,
    true,
  );
}
