// A task board over the whole screen, and its keys.

import { clamp, type Size } from "../../../panes/geometry.js";
import type { Task } from "../../room/work/types.js";
import { lineOf } from "../../shared/command-line.js";
import { closedTasksShownMax } from "../../shared/limits.js";
import { operatorName } from "../../shared/names.js";
import { isClosed, taskRef } from "../../shared/texts/task-text.js";
import type { Overlay } from "../overlays/overlays.js";
import { listOverlay, nameOf, stepFor } from "../overlays/widgets.js";
import { dim, type Line, wrap } from "../spans.js";
import { boardLines, type Column, columnsOf, detailLines } from "./board-columns.js";
import type { LiveView, WorkViews } from "./views.js";

const detailRowsMax = 9;

export class BoardView implements LiveView {
  readonly overlay: Overlay;
  private names: string[] = [];
  private columns: Column[] = [];
  private chosen: Task | undefined;
  private newestId = Infinity;

  constructor(
    private readonly views: WorkViews,
    private name: string | undefined,
  ) {
    const [title, hint] = [() => this.title(), () => this.hint()];
    this.overlay = {
      isFull: true,
      isLasting: true,
      get title() {
        return title();
      },
      get hint() {
        return hint();
      },
      view: (size) => ({ lines: this.lines(size) }),
      input: (typing) => this.key(nameOf(typing)),
      scroll: (rows) => this.stepCard(Math.sign(rows)),
    };
  }

  /** The chosen task stays chosen when it moves to another column. One that the operator adds takes its place. */
  async load(): Promise<void> {
    const { room } = this.views;
    // A board ends when its last task is moved to another.
    const isGone = this.names.length > 0 && !(await room.boards()).some(({ name }) => name === this.name);
    const { name, boards, tasks } = await room.boardOverview({
      board: isGone ? undefined : this.name,
      closedMax: closedTasksShownMax,
    });
    this.name = name;
    this.names = [...new Set([...boards.map((board) => board.name), name])];
    this.columns = columnsOf(tasks, boards.find((board) => board.name === name)?.counts ?? {});
    const justAdded = tasks.find(({ id, creator }) => id > this.newestId && creator === operatorName);
    this.newestId = Math.max(0, ...tasks.map(({ id }) => id));
    this.chosen =
      justAdded ?? tasks.find(({ id }) => id === this.chosen?.id) ?? this.columns.flatMap((column) => column.tasks)[0];
  }

  private title(): string {
    const others = this.names.length > 1 ? ` (${this.names.indexOf(this.name!) + 1} of ${this.names.length}: Tab)` : "";
    return `Board ${this.name}${others}`;
  }

  private hint(): string {
    const { chosen } = this;
    if (!chosen) return "n adds a task · p proposes one · q closes";
    const own =
      chosen.state === "proposed"
        ? "+ - vote · y accept · x drop"
        : isClosed(chosen)
          ? "y reopen"
          : `a assign · d done · ${chosen.state === "review" ? "y send back" : "x cancel"}`;
    return `Enter opens · ${own} · n new · c comment · t thread · e edit · m move · p propose · q closes`;
  }

  private lines({ cols, rows }: Size): Line[] {
    const { roster } = this.views.ui;
    const detailRows = Math.min(detailRowsMax, rows >> 2);
    const empty = "No tasks yet. n adds one. Agents add and claim them too: ask one to plan its work on the board.";
    const details = this.chosen ? detailLines(this.chosen, cols, roster) : wrap([dim(empty)], cols);
    if (details.length > detailRows) details.splice(detailRows - 1, Infinity, [dim("… Enter shows all")]);
    return [...boardLines(this.columns, this.chosen, { cols, rows: rows - detailRows }, roster), ...details];
  }

  private key(key: string): void {
    const { views, chosen } = this;
    const add = (verb: string) => (title: string) => lineOf(["task", verb, "--board", this.name!, "--", title]);
    if (key === "q") views.ui.overlays.close();
    else if (key === "n") views.prompt("New task", add("add"));
    else if (key === "p") views.prompt("Propose a task", add("propose"));
    else if (key === "Tab" || key === "Shift-Tab") this.stepBoard(key === "Tab" ? 1 : -1);
    else if (key === "Left" || key === "h") this.stepColumn(-1);
    else if (key === "Right" || key === "l") this.stepColumn(1);
    else if (stepFor(key, 5)) this.stepCard(stepFor(key, 5));
    else if (chosen) this.actions(chosen).get(key)?.();
  }

  private actions(task: Task): Map<string, () => void> {
    const { views } = this;
    const ref = taskRef(task.id);
    const move = (title: string, state: string) => () =>
      views.prompt(title, (text) => lineOf(["task", "move", ref, state, `--result=${text}`]));
    const choose = (title: string, lines: readonly (readonly [label: string, line: string])[]) => () =>
      this.choose(title, lines);
    const owners = views.ui.roster.members
      .filter(({ kind }) => kind !== "command")
      .toSorted((a, b) => Number(a.kind === "operator") - Number(b.kind === "operator"));
    const states = ["todo", "doing", "review", "done", "cancelled"].filter((state) => state !== task.state);
    return new Map(
      Object.entries({
        Enter: () => views.run(`task show ${ref}`),
        a: choose(`Assign ${ref} to`, [
          ...owners.map(({ name }) => [name, lineOf(["task", "assign", ref, name])] as const),
          ["nobody", `task release ${ref}`],
        ]),
        m: choose(
          `Move ${ref} to`,
          states.map((state) => [state, `task move ${ref} ${state}`] as const),
        ),
        d: move(`What came of ${ref}? (optional)`, "done"),
        x: move(`Cancel ${ref}: why? (optional)`, "cancelled"),
        y:
          task.state === "review"
            ? move(`What should change in ${ref}?`, "doing")
            : () => (task.state === "proposed" || isClosed(task)) && views.run(`task move ${ref} todo`),
        c: () => views.prompt(`Comment on ${ref}`, (text) => lineOf(["task", "comment", ref, "--", text])),
        t: () => {
          views.ui.overlays.close();
          views.run(`thread ${task.thread}`);
        },
        e: () => views.ui.dialogs.command(`task edit ${ref} --`),
        "+": () => views.run(`task vote ${ref} up`),
        "-": () => views.run(`task vote ${ref} down`),
      }),
    );
  }

  private choose(title: string, choices: readonly (readonly [label: string, line: string])[]): void {
    const { overlays, roster } = this.views.ui;
    const key = (name: string, index: number): boolean => {
      if (name !== "Enter" && name !== "q") return false;
      overlays.close();
      if (name === "Enter") this.views.run(choices[index]![1]);
      return true;
    };
    const items = choices.map(([label]) => [roster.names.includes(label) ? roster.named(label) : { text: label }]);
    overlays.open(listOverlay({ title, hint: "Enter picks · ↑ ↓ move · Esc closes", items: () => items, key }));
  }

  private stepCard(step: number): void {
    const { tasks = [] } = this.columns.find((column) => column.tasks.includes(this.chosen!)) ?? {};
    this.chosen = tasks[clamp(tasks.indexOf(this.chosen!) + step, 0, tasks.length - 1)];
  }

  private stepColumn(step: number): void {
    const filled = this.columns.map(({ tasks }) => tasks).filter((tasks) => tasks.length > 0);
    const at = filled.findIndex((tasks) => tasks.includes(this.chosen!));
    const next = filled[at + step];
    if (next) this.chosen = next[Math.min(filled[at]!.indexOf(this.chosen!), next.length - 1)];
  }

  private stepBoard(step: number): void {
    const { names } = this;
    this.views.run(lineOf(["board", names.at((names.indexOf(this.name!) + step) % names.length)!]));
  }
}
