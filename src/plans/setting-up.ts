// From what the user typed to a run's setup and its worktrees, or to a refusal before anything has started.
import { existsSync, realpathSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { type AgentOccupant, type Occupant, programOf } from "../agents/occupants.js";
import type { Seat } from "../agents/seat.js";
import type { Team } from "../agents/team.js";
import { uncommittedIn } from "../checkout/work.js";
import { commitAt } from "../checkout/worktree.js";
import type { RunInput } from "../commands/plans.js";
import type { SavedAgent } from "../recovery/saved-room.js";
import { withoutSecrets } from "../recovery/secrets.js";
import { durationMs } from "../shared/durations.js";
import { freeName } from "../shared/names.js";
import { checkoutOf, withHome } from "../shared/places.js";
import { Refusal } from "../shared/refusal.js";
import { counted, plainText } from "../shared/text.js";
import { visible } from "../shared/texts/file-lists.js";
import { specOf } from "../ui/specs.js";
import type { Ui } from "../ui/ui.js";
import { startInWorktrees } from "../worktrees/placing.js";
import type { Place, Setup } from "./board.js";
import { cast, missingStandIns, namesOf, racingRoles, usualCastSize } from "./casting.js";
import { isPick, type Plan, reachedFrom } from "./plan.js";
import type { Variables } from "./stage.js";
import { findTestCommand } from "./testing/find.js";

function installedProviders({ site }: Team, count: number): string[] {
  const found = site.providers.filter((provider) => programOf(provider, site.environment.current.PATH ?? ""));
  if (count > 0 && found.length === 0)
    throw new Refusal("No agent CLI is on the PATH. See which can be used with: doctor");
  return Array.from({ length: count }, (_, at) => found[at % found.length]!.name);
}

function usedSeat(ui: Ui, name: string): Seat {
  const seat = ui.seatFor(name);
  if (!seat.agent) throw new Refusal(`${seat.name} runs no agent. Give --use one that is running.`);
  if (seat.onReport)
    throw new Refusal(`${seat.name} has work to report on already. Wait for it, or use another agent.`);
  return seat;
}

/** The folder of a run that works in place. A running agent cannot be moved, so the run comes to it. */
function folderInPlace(dir: string | undefined, used: readonly Seat[], cwd: string): string | undefined {
  const folder = dir === undefined ? used[0]?.occupant.cwd : resolve(cwd, withHome(dir));
  if (folder === undefined) return undefined;
  if (!existsSync(folder) || !statSync(folder).isDirectory())
    throw new Refusal(`There is no folder ${visible(folder)}. Create it, or name another.`);
  const away = used.find(({ occupant }) => checkoutOf(occupant.cwd) !== checkoutOf(folder));
  if (away)
    throw new Refusal(
      `${away.name} works in ${away.occupant.cwd}, and the run in ${folder}. Use agents of one checkout.`,
    );
  return realpathSync(folder);
}

/** A number that no worktree or pane has in its name yet, so that nothing is worked over. */
async function freeId(team: Team): Promise<number> {
  const taken = [...(await team.site.room.worktrees()).map(({ name }) => name), ...team.names];
  let id = (await team.site.room.lastRunId()) + 1;
  while (taken.some((name) => `${name}-`.startsWith(`run-${id}-`))) id++;
  return id;
}

export interface Starting {
  readonly input: RunInput;
  readonly plan: Plan;
  readonly cwd: string;
  readonly isAttended: boolean;
  /** Checkouts that other runs are working in. */
  readonly busy: readonly string[];
}

/** `begin` stores the run and opens its panes. If it fails, the new worktrees are taken away again. */
export async function setUpRun(
  ui: Ui,
  { input, plan, cwd, isAttended, busy }: Starting,
  begin: (setup: Setup, notes: string[], variables: Variables) => Promise<void>,
): Promise<void> {
  const { team } = ui;
  const used = [...new Set((input.use ?? []).map((name) => usedSeat(ui, name)))];
  const inPlace = folderInPlace(input.dir, used, cwd);
  const home = inPlace ?? cwd;
  if (inPlace && busy.includes(checkoutOf(inPlace)))
    throw new Refusal(`Another run is working in ${visible(inPlace)}. Wait for it, or leave --dir and --use out.`);
  const agents = input.agents ?? installedProviders(team, used.length > 0 ? 0 : usualCastSize(plan));
  const { args, role, env } = input;
  // A model with no name is for all of them.
  const names = team.occupantsFor({ agents }, home, { taken: [] }).map(({ name }) => name);
  const model = input.model
    ?.toSorted((a, b) => Number(a.includes("=")) - Number(b.includes("=")))
    .flatMap((each) => (each.includes("=") ? each : names.map((name) => `${name}=${each}`)));
  if (input.model && names.length === 0)
    throw new Refusal("--model is for agents that the run starts. Leave it out.", true);
  const own = team.occupantsFor({ agents, args, role, env, model, dir: names.map((name) => `${name}=${home}`) }, home, {
    taken: [],
  }) as AgentOccupant[];
  const roles = cast(plan, [...used.map(({ name, agent }) => ({ name, role: agent!.role })), ...own]);
  const isRacer = (at: number): boolean => racingRoles(plan).includes(roles[at] ?? "");
  if (used.some((_, at) => isRacer(at)))
    throw new Refusal(
      "Each agent of a race starts in a worktree of its own, so --use cannot take part. Name providers.",
      true,
    );

  const id = await freeId(team);
  const taken = [...team.names, `run-${id}`];
  const renamed = own.map((agent, at) => {
    const name = freeName(agent.name, taken);
    taken.push(name);
    return { ...agent, name, role: agent.role ?? roles[used.length + at] };
  });
  const racers = renamed.filter((_, at) => isRacer(used.length + at));
  const beforePick = reachedFrom(plan, [plan.steps[0]!.name], (step) => !isPick(step));
  const hasMainPlace =
    racers.length === 0 || racers.length < roles.length || beforePick.some(({ kind }) => kind === "command");
  const treeFor = (name: string): Occupant => ({ kind: "shell", name, cwd: home });
  const trees = [
    ...(hasMainPlace && !inPlace ? [treeFor(`run-${id}`)] : []),
    ...racers.map(({ name }) => treeFor(`run-${id}-${name}`)),
  ];
  if (trees.length > 0 && !(await commitAt(checkoutOf(home)))) {
    const wayOut = racers.length > 0 ? "Commit there first." : "Commit there, or work in place with --dir .";
    throw new Refusal(`A run's worktree starts from a commit, and ${visible(checkoutOf(home))} has none. ${wayOut}`);
  }
  const leftOut = trees.length > 0 ? (await uncommittedIn(checkoutOf(home))).length : 0;

  await startInWorktrees(team, trees, "", async (moved) => {
    const worktrees = await team.site.room.worktrees();
    const places = moved.map(({ cwd }, at): Place => {
      const checkout = checkoutOf(cwd);
      const agent = racers[at - (moved.length - racers.length)]?.name ?? null;
      return { cwd, checkout, agent, worktree: worktrees.find(({ path }) => path === checkout)!.name };
    });
    if (hasMainPlace && inPlace)
      places.unshift({ cwd: inPlace, checkout: checkoutOf(inPlace), worktree: null, agent: null });
    const placed = renamed.map((agent) => ({
      ...agent,
      cwd: (places.find((place) => place.agent === agent.name) ?? places[0]!).cwd,
    }));
    const setup: Setup = {
      ...{ id, plan, places, isAttended },
      task: plainText(input.task).trim(),
      test: input.test ?? findTestCommand(places[0]!.cwd, team.site.environment.current.PATH ?? "") ?? null,
      agents: [
        ...used.map(({ name }) => ({ name, asked: name, pane: null })),
        ...placed.map((agent, at) => ({ name: agent.name, asked: own[at]!.name, pane: savedOf(agent, team) })),
      ].map(({ asked, ...agent }, at) => ({ ...agent, goesBy: namesOf(plan, asked, roles[at]) })),
      scratch: join(team.site.folder, "runs", `${id}`),
      timeoutMs: durationMs(input.timeout)!,
      isInteractive: input.interactive === true,
    };
    await begin(setup, notesOn(setup, leftOut), new Map(placed.map(({ name, own }) => [name, own?.env ?? {}])));
  });
}

function savedOf(agent: AgentOccupant, { site }: Team): SavedAgent {
  return { ...specOf(agent), ...withoutSecrets(agent.own?.env ?? {}, site.environment.current) } as SavedAgent;
}

function notesOn({ id, plan, agents, places, test }: Setup, leftOut: number): string[] {
  const players = agents.map(({ name, goesBy: [part] }) => (part === name ? name : `${name} as ${part}`));
  const needsTests = plan.steps.some((step) => step.kind === "command" && step.command === null);
  return [
    `Run ${id} follows the plan ${plan.name}${players.length > 0 ? `, with ${players.join(", ")}` : ""}.`,
    ...places.map(
      ({ cwd, worktree }) => `It works in ${worktree ? `the worktree ${worktree}, at ` : "place, in "}${visible(cwd)}`,
    ),
    ...missingStandIns(plan, agents).map((name) => `No agent or role is called ${name}, so it cannot stand in.`),
    ...(leftOut > 0
      ? [`A worktree starts from the last commit, so it lacks your ${counted(leftOut, "uncommitted file")}.`]
      : []),
    ...(needsTests && !test
      ? ["No test command was found, so the run cannot pass until there are tests. --test names one."]
      : []),
  ];
}
