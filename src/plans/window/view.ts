// The pane that shows a run as it goes, and takes the operator's answers. No program runs in it.
import type { Need } from "../../agents/needs.js";
import type { Driver, Seat } from "../../agents/seat.js";
import { comparedLinesMax } from "../../shared/limits.js";
import { failureOf } from "../../shared/refusal.js";
import { oneLine } from "../../shared/text.js";
import { dim, fit, harmless, type Line, plain, type Span, wrap } from "../../ui/spans.js";
import { answer } from "../answering.js";
import { askingSteps, type Board, type Step } from "../board.js";
import { patchOf } from "../changes.js";
import type { Asking } from "../entries.js";
import type { Runner } from "../runner.js";
import { contendersIn, isResumable, questionOf, treeToMerge } from "../story.js";
import { headLines, questionLines, raceLines, stepLines } from "./view-lines.js";

/** The alternate screen, no cursor, no wrapping, the wheel as arrows, and pastes marked so that they are no keys. */
const modes = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?1007h\x1b[?2004h";
const keyOrPaste = /\x1b\[200~.*?\x1b\[201~|\x1b\[[\d;]*[A-Z~]|./gs;
const tickMs = 1000;

function styled({ text, colour, isBold, isDim, isInverse }: Span): string {
  const codes = [0, isBold && 1, isDim && 2, isInverse && 7, colour && 30 + colour].filter(
    (code) => typeof code === "number",
  );
  return `\x1b[${codes.join(";")}m${harmless(text)}`;
}

/** A choice's initial comes before a key of the view's own, as with `c` for claude. */
function isInitial(key: string, step: Step | undefined): boolean {
  return step?.asking?.choices.some((choice) => choice[0] === key) ?? false;
}

export class RunView implements Driver {
  private seat: Seat | undefined;
  private timer: NodeJS.Timeout | undefined;
  /** Rows that the operator has scrolled: up from the last step, or down from the top of a question. */
  private scroll = 0;
  private chosen: number | undefined;
  private question: number | undefined;
  private patches: readonly string[] = [];
  private comparison: { cols: number; patches: readonly string[]; lines: Line[] } | undefined;
  private isEndSeen = false;

  constructor(private readonly runner: Runner) {}

  get need(): Need | undefined {
    const { board } = this.runner;
    const [step] = askingSteps(board);
    if (step) return { kind: "run", text: `asks: ${oneLine(questionOf(step), 400)}` };
    return board.ending && !this.isEndSeen ? { kind: "run", text: `has ended: ${board.ending.state}` } : undefined;
  }

  restart(): void {}

  showIn(seat: Seat): void {
    if (seat === this.seat) return;
    this.seat = seat;
    const { ui } = this.runner;
    const changed = (): void => this.changed();
    const onRemoved = (removed: Seat): void => {
      if (removed !== seat) return;
      clearTimeout(this.timer);
      ui.off("returned", changed).workspace.off("focused", changed);
      ui.team.off("removed", onRemoved);
    };
    ui.setMaxListeners(0).on("returned", changed).workspace.setMaxListeners(0).on("focused", changed);
    ui.team.on("removed", onRemoved);
    seat.pane.on("resized", changed).print(modes);
    this.changed();
  }

  changed(): void {
    const { ui, stage, board } = this.runner;
    const seat = stage.view;
    if (!seat || seat !== this.seat) return;
    const isWatched = ui.viewers.length > 0 && stage.isShown;
    this.isEndSeen = board.ending !== undefined && (this.isEndSeen || isWatched);
    const [step] = askingSteps(board);
    if (step?.number !== this.question) this.turnTo(step);
    if (this.need?.text !== seat.need?.text) seat.update();
    const { cols, rows } = seat.pane.emulator.size;
    const lines = this.lines(board, step, cols, rows);
    const rowText = (y: number): string =>
      fit(lines[y] ?? [], cols)
        .map(styled)
        .join("");
    seat.pane.print(Array.from({ length: rows }, (_, y) => `\x1b[${y + 1}H\x1b[0m\x1b[K${rowText(y)}`).join(""));
    clearTimeout(this.timer);
    // The clocks tick only for someone who looks.
    if (isWatched && board.isCounting) this.timer = setTimeout(() => this.changed(), tickMs);
  }

  type(input: string): void {
    for (const [key] of input.matchAll(keyOrPaste)) {
      this.press(key)?.catch((error) => this.runner.ui.tell(failureOf(error).message, true));
    }
    this.changed();
  }

  private turnTo(step: Step | undefined): void {
    this.question = step?.number;
    this.scroll = 0;
    this.patches = [];
    this.chosen = step?.definition.kind === "ask" ? undefined : 0;
    if (!step?.asking?.changes) return;
    const { ui, board } = this.runner;
    const patches = contendersIn(board, step.asking).map(async ({ changes }) => {
      const patch = changes ? await patchOf(ui.team.site, changes).catch((error) => failureOf(error).message) : "";
      const lines = patch.split("\n");
      const rest = lines.length > comparedLinesMax ? [`… the rest: runs diff ${board.setup.id}`] : [];
      return [...lines.slice(0, comparedLinesMax), ...rest].join("\n");
    });
    void Promise.all(patches).then((loaded) => {
      if (this.question === step.number) this.patches = loaded;
      this.changed();
    });
  }

  private lines(board: Board, step: Step | undefined, cols: number, rows: number): Line[] {
    const head = headLines(board, cols);
    const whenEnded = ["q close", isResumable(board) && "r resume", treeToMerge(board) && "m merge"];
    const own = board.ending
      ? whenEnded
      : [step && "←/→ Enter answer", `${isInitial("c", step) ? "Ctrl-c" : "c"} cancel`];
    const keys = [...own, "↑/↓ scroll"].filter(Boolean).join(" · ");
    const foot = [...(step ? questionLines(step, this.chosen, cols) : []), [dim(keys)]];
    const asked = step && oneLine(step.asking!.text, cols) !== step.asking!.text ? step.asking!.text : "";
    const input = step?.definition.kind === "ask" ? asked : (step?.asking?.text ?? "");
    const steps = step?.asking?.changes ? [] : stepLines(board, cols);
    const body = step?.asking?.changes
      ? this.comparisonOf(board, step.asking!, cols)
      : [...steps, ...(input ? [[], ...wrap([plain(input)], cols)] : [])];
    const height = Math.max(0, rows - head.length - foot.length);
    const last = Math.max(0, body.length - height);
    // A question is read from its start, and otherwise the latest step matters.
    const rest = step ? Math.min(last, Math.max(0, steps.length - 1)) : last;
    const top = Math.max(0, Math.min(last, rest + this.scroll));
    this.scroll = top - rest;
    return [...head, ...Array.from({ length: height }, (_, y) => body[top + y] ?? []), ...foot].slice(-rows);
  }

  /** It can have thousands of lines, and the clock redraws the view each second. */
  private comparisonOf(board: Board, asking: Asking, cols: number): Line[] {
    const { patches } = this;
    if (this.comparison?.cols !== cols || this.comparison.patches !== patches)
      this.comparison = { cols, patches, lines: raceLines(contendersIn(board, asking), patches, cols) };
    return this.comparison.lines;
  }

  private press(key: string): Promise<unknown> | undefined {
    const { ui, board, stage, setup } = this.runner;
    const page = this.seat!.pane.emulator.size.rows - 5;
    this.scroll += { "\x1b[A": -1, k: -1, "\x1b[B": 1, j: 1, "\x1b[5~": -page, "\x1b[6~": page, " ": page }[key] ?? 0;
    if (board.ending && key === "q") return this.close();
    const tree = key === "m" && treeToMerge(board);
    if (tree) return ui.run(`merge ${tree}`).then((said) => ui.tell(said));
    if (isResumable(board) && key === "r") return ui.run(`runs resume ${setup.id}`);
    const [asking] = askingSteps(board);
    if (!board.ending && (key === "\x03" || (key === "c" && !isInitial(key, asking)))) {
      const text = "Its agents are interrupted. Its work is kept, and it can be resumed.";
      return ui.dialogs
        .ask({ title: `Cancel run ${setup.id}?`, text })
        .then((isYes) => (isYes ? ui.run(`runs cancel ${setup.id}`) : ""));
    }
    const choices = asking?.asking?.choices ?? [];
    const step = { "\x1b[D": -1, "\x1b[C": 1, "\t": 1 }[key];
    if (step && choices.length > 0)
      this.chosen = ((this.chosen ?? (step > 0 ? -1 : 0)) + step + choices.length) % choices.length;
    const named = choices.flatMap((choice, at) => (key === `${at + 1}` || choice[0] === key ? at : []));
    this.chosen = named.find((at) => at > (this.chosen ?? -1)) ?? named[0] ?? this.chosen;
    const choice = key === "\r" && choices[this.chosen ?? -1];
    return choice && stage.view ? answer(this.runner, choice, undefined) : undefined;
  }

  /** Closing a room's last pane would end the room, and `merge`, `diff` and `undo` need it. So there the view stays. */
  private async close(): Promise<void> {
    const { stage, ui, setup } = this.runner;
    const own = stage.ownSeats;
    const busy = own.filter(({ state, onReport }) => state === "working" || state === "draft" || onReport);
    const text = `${busy.map(({ name }) => name).join(" and ")} would be ended in mid-work.`;
    if (busy.length > 0 && !(await ui.dialogs.ask({ title: `Close run ${setup.id}?`, text }))) return;
    const keepsView = own.length > 1 && own.length === ui.team.seats.length;
    await stage.close(keepsView);
    if (keepsView && ui.latestViewer) ui.detach(ui.latestViewer);
  }
}
