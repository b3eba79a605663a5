// The targets, and the table that holds the figures against them.
import { median } from "./numbers.js";

const ratioAtMost = (limit) => ({ text: `at most ${limit}x`, isMet: (ours, base) => ours <= base * limit });
const under = (limit) => ({ text: `under ${limit}`, isMet: (ours) => ours < limit });
const atLeast = (limit) => ({ text: `at least ${limit}`, isMet: (ours) => ours >= limit });

/** A row is a title, a figure as `scenario.name`, and its target if it has one. */
const againstTmux = [
  ["Key echo, p50 (ms)", "echo.p50", ratioAtMost(1.25)],
  ["Key echo beside a flooding pane, p50 (ms)", "flood.p50", ratioAtMost(0.6)],
  ["The same, p99 (ms)", "flood.p99", ratioAtMost(1)],
  ["The flood's rate meanwhile (MB/s)", "flood.neighbourRate"],
  ["Draining 30 MB, CPU (s)", "drain.cpu", ratioAtMost(0.6)],
  ["Four agent TUIs, CPU (%)", "tui.cpu", ratioAtMost(1)],
  // One short of 30 allows for frames that reach the measuring terminal in a single read.
  ["Their frames shown, of 30 a second", "tui.frames", atLeast(29)],
  ["Their bytes to the terminal (kB/s)", "tui.rate", ratioAtMost(0.25)],
  ["Attach (ms)", "attach.p50", ratioAtMost(3.5)],
  ["Anonymous memory, 8 full panes (MB)", "mem8.anonymous", ratioAtMost(1.25)],
  ["Anonymous memory, 32 full panes (MB)", "mem32.anonymous", ratioAtMost(0.7)],
  ["Idle CPU, once settled (ms/s)", "idle.cpu", under(0.1)],
];

const againstBare = [
  ["Key echo, p50 (ms)", "echo.p50", ratioAtMost(1.25)],
  ["Four agent TUIs, CPU (%)", "tui.cpu", ratioAtMost(1.25)],
  ["Their frames shown, of 30 a second", "tui.frames", atLeast(29)],
];

export const scenariosWithConsole = new Set(againstBare.map(([, figure]) => figure.split(".")[0]));

const short = (value, digits = 3) => `${Number(value.toPrecision(digits))}`;

/** The first column is the base of the ratios, and the last is judged. */
function table(rows, columns, samples) {
  const medianOf = (figure, name) => {
    const values = samples.filter((sample) => sample.figure === figure && sample.name === name);
    return values.length > 0 ? median(values.map(({ value }) => value)) : undefined;
  };
  const lines = rows.flatMap(([title, figure, target]) => {
    const values = columns.map((name) => medianOf(figure, name));
    if (values.every((value) => value === undefined)) return [];
    const [base, ours] = [values[0], values.at(-1)];
    const cells = values.map((value, index) => {
      if (value === undefined) return "";
      return index > 0 && base ? `${short(value)} (${short(value / base, 2)}x)` : short(value);
    });
    const isJudged = target && base !== undefined && ours !== undefined;
    return [[title, ...cells, target?.text ?? "", isJudged ? (target.isMet(ours, base) ? "met" : "**missed**") : ""]];
  });
  if (lines.length === 0) return "";
  const heading = ["Scenario", ...columns, "Target", "Result"];
  return [heading, heading.map(() => "---"), ...lines].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

/** A sample is `{ figure, name, value }`: what one multiplexer did in one round. */
export function report(samples) {
  const ran = (name) => samples.some((sample) => sample.name === name);
  const tables = [table(againstTmux, ["tmux", ...["zellij"].filter(ran), "agentmux"], samples)];
  if (ran("agentmux+console")) tables.push(table(againstBare, ["agentmux", "agentmux+console"], samples));
  return tables.join("\n\n");
}
