// From what the user typed to a run's setup and its worktrees, or to a refusal before anything has started.
import { existsSync, realpathSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import type { AgentOccupant, Occupant } from "../agents/occupants.js";
import type { Seat } from "../agents/seat.js";
import type { Team } from "../agents/team.js";
import { uncommittedIn } from "../checkout/work.js";
import { commitAt } from "../checkout/worktree.js";
import type { RunInput } from "../commands/runs.js";
import type { SavedAgent } from "../recovery/saved-room.js";
import { withoutSecrets } from "../recovery/secrets.js";
import { durationMs } from "../shared/durations.js";
import { checkoutOf, withHome } from "../shared/places.js";
import { Refusal } from "../shared/refusal.js";
import { counted, plainText } from "../shared/text.js";
import { visible } from "../shared/texts/file-lists.js";
import { specOf } from "../ui/specs.js";
import type { Ui } from "../ui/ui.js";
import { startInWorktrees } from "../worktrees/placing.js";
import { missingStandIns } from "./casting.js";
import type { Place, Setup } from "./entries.js";
import { isPick, type Plan, reachedFrom } from "./plan.js";
import { type Player, playersFor, usedSeat } from "./players.js";
import { findTestCommand } from "./testing/find.js";
import type { Variables } from "./window/stage.js";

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

interface Starting {
  readonly input: RunInput;
  readonly plan: Plan;
  readonly cwd: string;
  readonly isAttended: boolean;
  /** Checkouts that other runs are working in. */
  readonly busy: readonly string[];
}

/** In a race that has only racers, and no command before the pick, nothing works outside their worktrees. */
function needsMainPlace(plan: Plan, players: readonly Player[]): boolean {
  const beforePick = reachedFrom(plan, [plan.steps[0]!.name], (step) => !isPick(step));
  const isRaceOnly = players.length > 0 && players.every(({ isRacer }) => isRacer);
  return !isRaceOnly || beforePick.some(({ kind }) => kind === "command");
}

async function checkHasCommit(checkout: string, isRace: boolean): Promise<void> {
  if (await commitAt(checkout)) return;
  const wayOut = isRace ? "Commit there first." : "Commit there, or work in place with --dir .";
  throw new Refusal(`A run's worktree starts from a commit, and ${visible(checkout)} has none. ${wayOut}`);
}

/** `begin` stores the run. If it fails, the new worktrees are taken away again. */
export async function setUpRun(
  ui: Ui,
  { input, plan, cwd, isAttended, busy }: Starting,
  begin: (setup: Setup, notes: string[], variables: Variables) => Promise<void>,
): Promise<void> {
  const { team } = ui;
  const used = [...new Set((input.use ?? []).map((name) => usedSeat(ui, name)))];
  const inPlace = folderInPlace(input.dir, used, cwd);
  const folder = inPlace ?? cwd;
  const origin = checkoutOf(folder);
  if (inPlace && busy.includes(origin))
    throw new Refusal(`Another run is working in ${visible(inPlace)}. Wait for it, or leave --dir and --use out.`);
  const id = await freeId(team);
  const runName = `run-${id}`;
  const players = playersFor(team, { input, plan, used, folder, runName });

  // Each worktree is a racer's, or with null the run's main place.
  const racers = players.flatMap(({ name, isRacer }) => (isRacer ? name : []));
  const hasMainPlace = needsMainPlace(plan, players);
  const owners = hasMainPlace && !inPlace ? [null, ...racers] : racers;
  if (owners.length > 0) await checkHasCommit(origin, racers.length > 0);
  const leftOut = owners.length > 0 ? (await uncommittedIn(origin)).length : 0;
  const trees = owners.map(
    (owner): Occupant => ({ kind: "shell", name: owner ? `${runName}-${owner}` : runName, cwd: folder }),
  );

  await startInWorktrees(team, trees, "", async (moved) => {
    const worktrees = await team.site.room.worktrees();
    const places = moved.map(({ cwd }, at): Place => {
      const checkout = checkoutOf(cwd);
      const worktree = worktrees.find(({ path }) => path === checkout)!.name;
      return { cwd, checkout, agent: owners[at] ?? null, worktree };
    });
    if (hasMainPlace && inPlace) places.unshift({ cwd: inPlace, checkout: origin, worktree: null, agent: null });
    const agents = players.map(({ name, goesBy, occupant }) => {
      const { cwd } = places.find(({ agent }) => agent === name) ?? places[0]!;
      return { name, goesBy, pane: occupant ? savedOf({ ...occupant, cwd }, team) : null };
    });
    const setup: Setup = {
      ...{ id, plan, places, agents, isAttended },
      task: plainText(input.task).trim(),
      test: input.test ?? findTestCommand(places[0]!.cwd, team.site.environment.current.PATH ?? "") ?? null,
      scratch: join(team.site.folder, "runs", `${id}`),
      timeoutMs: durationMs(input.timeout)!,
      isInteractive: input.interactive === true,
    };
    const variables = new Map(players.map(({ name, occupant }) => [name, occupant?.own?.env ?? {}]));
    await begin(setup, notesOn(setup, leftOut), variables);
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
