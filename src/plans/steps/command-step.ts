// A command's step, and a test's: it runs in a visible pane, as a turn that the room itself holds.
import { readFile, stat, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { commandOutputBytesMax } from "../../shared/limits.js";
import type { Env } from "../../shared/socket/protocol.js";
import { changesIn } from "../changes.js";
import type { Changes, Place, Result } from "../entries.js";
import { type Job, skipped } from "../job.js";
import { placeFor, stepsIn } from "../next.js";
import type { CommandStep } from "../plan.js";
import { alteredLines } from "../testing/altered.js";
import { findTestCommand } from "../testing/find.js";
import type { TestResults } from "../testing/results.js";
import { noTestCommand, testVerdict, verdictByCode } from "../testing/verdict.js";

/** The only way that the task reaches a command. */
function environmentFor({ site, board, environment }: Job): Env {
  const { id, task, scratch } = board.setup;
  const own = { AGENTMUX_ROOM: site.name, AGENTMUX_RUN: `${id}`, AGENTMUX_TASK: task, AGENTMUX_SCRATCH: scratch };
  // Test runners watch for changes in a terminal, and pagers wait for a key.
  return { ...environment, CI: "true", PAGER: "cat", GIT_PAGER: "cat", ...own };
}

async function reportIn(file: string, earlierMs: number | undefined): Promise<string> {
  const stats = await stat(file).catch(() => undefined);
  const isFresh = stats?.isFile() && stats.ctimeMs !== earlierMs && stats.size <= 4 * commandOutputBytesMax;
  return isFresh ? readFile(file, "utf8") : "";
}

async function changesAtStart({ site, board }: Job, place: Place, turn: number): Promise<Changes | undefined> {
  const { before } = await site.room.turnNumbered(turn);
  return before ? changesIn(site, board, place, before) : undefined;
}

function earlierResults({ board, step }: Job): TestResults[] {
  return stepsIn(board, step.lane).flatMap(
    ({ definition, result }) => (definition === step.definition && result?.tests) || [],
  );
}

export async function commandStep(job: Job, { isTest, junit, ...definition }: CommandStep): Promise<Result> {
  const { site, board, runner } = job;
  const place = placeFor(board, job.step);
  const env = environmentFor(job);
  const planned = definition.command ?? board.setup.test ?? findTestCommand(place.cwd, env.PATH ?? "");
  if (!planned) return noTestCommand;
  const command = await job.agreed(planned);
  if (command === undefined) return skipped;
  await job.until(
    async () => (await job.give({ input: command, checkout: place.checkout, needsStick: true })) || undefined,
  );
  const { turn, member } = job.step.given!;
  const stem = join(board.setup.scratch, `step-${job.number}`);
  const log = `${stem}.log`;
  const report = junit ? resolve(place.cwd, junit) : `${stem}.xml`;
  const [earlier] = await Promise.all([stat(report).catch(() => undefined), site.turns.opened(turn!)]);

  site.turns.toolCall(member, "began");
  const [ran, changes] = await Promise.all([
    runner.stage.withCommandPane(place.cwd, (pane) =>
      pane.run(command, { ...env, AGENTMUX_JUNIT: report }, job.signal),
    ),
    isTest ? changesAtStart(job, place, turn!) : undefined,
  ]).finally(() => site.turns.toolCall(member, "ended"));

  // A command may have cleared the scratch folder, and that must not cost its result.
  const isLogged = await writeFile(log, ran.output).then(
    () => true,
    () => false,
  );
  const altered = changes?.alteredTests ?? [];
  const past = { results: earlierResults(job), hasAlteredTests: altered.length > 0 };
  const verdict = isTest ? await testVerdict(ran, await reportIn(report, earlier?.ctimeMs), past) : verdictByCode(ran);
  const notes = [
    ...alteredLines(altered),
    isLogged && verdict.outcome === "failure" && `The command was: ${command}\nAll its output is in ${log}`,
  ];
  const output = [verdict.output, ...notes].filter(Boolean).join("\n\n");
  return { ...verdict, output, alteredTests: altered.length > 0 ? altered : undefined };
}
