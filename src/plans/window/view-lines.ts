// A run's live view, as lines.
import { durationText } from "../../shared/durations.js";
import { comparedLineCharsMax } from "../../shared/limits.js";
import { oneLine, plainText, table } from "../../shared/text.js";
import { bold, colours, dim, fit, inverse, type Line, labelled, plain, spread, wrap } from "../../ui/spans.js";
import { type Board, lastTestIn, type Step } from "../board.js";
import { stepsIn } from "../next.js";
import { attemptOf, type Contender, marks, questionOf, summaryOf, whoIn } from "../story.js";
import { alteredLines } from "../testing/altered.js";

const outcomeColours = { success: colours.green, failure: colours.red, skipped: undefined };
/** Below this, a step's result goes on a line of its own. */
const resultColsMin = 20;

export function headLines({ setup, ending, elapsedMs, countedMs }: Board, width: number): Line[] {
  const colour = !ending ? colours.cyan : ending.state === "succeeded" ? colours.green : colours.red;
  const left = ending ? "" : `, ${durationText(Math.max(0, setup.timeoutMs - countedMs))} left`;
  const title = [
    bold(`${oneLine(setup.plan.name)} `),
    bold(ending?.state ?? "running", colour),
    plain(` ${durationText(elapsedMs)}`),
    dim(left),
  ];
  return [title, [dim(oneLine(setup.task, width + 1))]];
}

export function stepLines(board: Board, width: number): Line[] {
  const { steps, ending, wait, isReady } = board;
  const cellsOf = (step: Step): string[] => [
    `${step.lane ? "  " : ""}${step.definition.name}`,
    [whoIn(step), attemptOf(step)].filter(Boolean).join(" "),
    durationText(step.elapsedMs).padStart(3),
  ];
  const rows = table(steps.map(cellsOf)).split("\n");
  const rowWidth = Math.max(0, ...rows.map((row) => row.length)) + 4;
  const lines = steps.flatMap((step, at): Line[] => {
    const { result } = step;
    const mark = result
      ? plain(marks[result.outcome], outcomeColours[result.outcome])
      : ending
        ? dim("■")
        : plain("▶", colours.cyan);
    const head = [mark, (result || ending ? plain : bold)(` ${rows[at]!.padEnd(rowWidth - 2)}`)];
    const waits =
      !ending && step.wait
        ? labelled(plain("  ! ", colours.yellow), [plain(step.wait.text, colours.yellow)], width)
        : [];
    const said = result ? [plain(result.summary, result.outcome === "failure" ? colours.red : undefined)] : [];
    const failures = result === lastTestIn(stepsIn(board, step.lane)) ? (result?.tests?.failures ?? []) : [];
    return [
      ...(said.length > 0 && width - rowWidth < resultColsMin
        ? [head, [plain("    "), ...said]]
        : [[...head, ...said]]),
      ...failures.slice(0, 5).map(({ name }) => [dim(`    ✗ ${name}`)]),
      ...alteredLines(result?.alteredTests).map((line) => [plain(`    ${line}`, colours.yellow)]),
      ...waits,
    ];
  });
  if (ending) return [...lines, [], ...wrap([plain(summaryOf(board))], width)];
  if (wait) return [...lines, ...labelled(plain("! ", colours.yellow), [plain(wait.text, colours.yellow)], width)];
  return isReady ? lines : [...lines, [dim("Getting ready…")]];
}

/** Columns are narrow, and two lines of code often differ only at their ends, so a long one goes on below. */
function patchLines(text: string, width: number): Line[] {
  const shown =
    plainText(text.slice(0, comparedLineCharsMax)).replaceAll("\t", "  ") +
    (text.length > comparedLineCharsMax ? "…" : "");
  if (text.startsWith("diff --git")) return wrap([bold(shown.replace(/^diff --git .* "?b\//, ""))], width);
  if (!/^[-+ ]/.test(text)) return [[dim(shown)]];
  const colour = { "+": colours.green, "-": colours.red }[text[0]!];
  return labelled(plain(text[0]!, colour), [plain(shown.slice(1), colour)], width);
}

/** A column for each, with its tests above its diff. */
export function raceLines(contenders: readonly Contender[], patches: readonly string[], width: number): Line[] {
  const columnWidth = Math.max(3, Math.floor((width + 3) / contenders.length) - 3);
  const beside = (columns: readonly Line[][]): Line[] =>
    Array.from({ length: Math.max(...columns.map(({ length }) => length)) }, (_, row) =>
      columns.flatMap((column, at) => [...(at > 0 ? [dim(" │ ")] : []), ...spread(column[row] ?? [], [], columnWidth)]),
    );
  const heads = contenders.map(({ agent, isSuccess, facts: [tests, files, altered] }) => [
    [bold(agent)],
    ...[plain(tests!, isSuccess ? colours.green : colours.red), plain(files!), plain(altered!, colours.yellow)]
      .filter(({ text }) => text)
      .flatMap((span) => wrap([span], columnWidth)),
    [],
  ]);
  const isNoise = (line: string): boolean =>
    /^(index [0-9a-f]+\.\.|new file mode 100644|(---|\+\+\+) ("?[ab]\/|\/dev\/null))/.test(line);
  const diffs = contenders.map((_, at) =>
    (patches[at] ?? "")
      .split("\n")
      .filter((line) => !isNoise(line))
      .flatMap((line) => patchLines(line, columnWidth)),
  );
  return [...beside(heads), ...beside(diffs)];
}

export function questionLines(step: Step, chosen: number | undefined, width: number): Line[] {
  const choices = step.asking!.choices.flatMap((choice, at) => [
    (at === chosen ? inverse : plain)(` ${at + 1}\u00a0${choice.replaceAll(" ", "\u00a0")} `),
  ]);
  return [fit([bold(oneLine(questionOf(step), 1000), colours.yellow)], width), ...wrap(choices, width)];
}
