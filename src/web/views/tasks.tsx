// A task board: a column for each state. A card is moved by dragging, or from its panel.
import { Plus, SquareKanban } from "lucide-preact";
import type { BoardCounts } from "../../room/work/tasks.js";
import type { Task, TaskState } from "../../room/work/types.js";
import { historyPageMax, pageClosedTasksMax } from "../../shared/limits.js";
import { defaultBoard, stateWords, taskRef } from "../../shared/texts/task-text.js";
import { Avatar } from "../parts/avatar.js";
import { Button, Problem, Tag, type Tone } from "../parts/controls.js";
import { Scroll, View } from "../parts/view.js";
import { call } from "../state/api.js";
import { useQuery } from "../state/query.js";
import { href, numberParam, route } from "../state/route.js";
import { may } from "../state/session.js";
import { addTask, moveTask, stateLabels, TaskPanel } from "./task.js";

const dragged = "application/x-agentmux-task";
const tones: Partial<Record<TaskState, Tone>> = { doing: "warn", review: "busy", done: "good" };
const usual: readonly TaskState[] = ["todo", "doing", "review", "done"];

async function loadBoard(named: string) {
  const { boards } = await call<{ boards: BoardCounts[] }>("boards");
  const board = named || (boards.find(({ name }) => name === defaultBoard) ?? boards[0])?.name;
  const tasks: Task[] = [];
  for (let cursor: string | null = board ? "0" : null; cursor !== null; ) {
    const input: object = { board, state: "all", limit: historyPageMax, cursor };
    const page = await call<{ tasks: Task[]; next: string | null }>("tasks", input);
    tasks.push(...page.tasks);
    cursor = page.next;
  }
  return { boards, board: board ?? defaultBoard, tasks };
}

function Card({ task }: { task: Task }) {
  const { id, title, owner, state } = task;
  const words = stateWords(task);
  return (
    <a
      class="card task"
      href={href("tasks", route.value.item, { task: id })}
      aria-current={numberParam("task") === id ? "true" : undefined}
      draggable={may("task move")}
      onDragStart={({ dataTransfer }) => dataTransfer?.setData(dragged, `${id}`)}
    >
      <p>{title}</p>
      <span class="row">
        <small>{taskRef(id)}</small>
        <span class="wide">{words !== state && <Tag tone="warn">{words}</Tag>}</span>
        {owner && <Avatar name={owner} />}
        <small>{owner}</small>
      </span>
    </a>
  );
}

function Column({ state, tasks }: { state: TaskState; tasks: readonly Task[] }) {
  const own = tasks.filter((task) => task.state === state);
  if (own.length === 0 && !usual.includes(state)) return null;
  const isClosed = state === "done" || state === "cancelled";
  const shown = isClosed
    ? own.toSorted((a, b) => b.changedAt.localeCompare(a.changedAt)).slice(0, pageClosedTasksMax)
    : own;
  function drop(event: DragEvent): void {
    event.preventDefault();
    const task = tasks.find(({ id }) => `${id}` === event.dataTransfer?.getData(dragged));
    if (task && task.state !== state) moveTask(task, state);
  }
  return (
    <section
      class="column"
      aria-label={stateLabels[state]}
      onDragOver={(event) =>
        state !== "proposed" && event.dataTransfer?.types.includes(dragged) && event.preventDefault()
      }
      onDrop={drop}
    >
      <h2>
        <i class={`dot ${tones[state] ?? "plain"}`} /> {stateLabels[state]} <small>{own.length}</small>
      </h2>
      {shown.map((task) => (
        <Card key={task.id} task={task} />
      ))}
      {own.length > shown.length && <small>and {own.length - shown.length} older</small>}
    </section>
  );
}

export function TasksView() {
  const { item } = route.value;
  const query = useQuery(() => loadBoard(item), /^(task|renamed)$/, item);
  const { boards = [], board = defaultBoard, tasks = [] } = query.result.value ?? {};
  const opened = numberParam("task");
  const add = may("task add") && <Button label="New task" icon={Plus} isPrimary onClick={() => addTask(board)} />;
  return (
    <>
      <View title="Tasks" icon={SquareKanban} actions={add}>
        {boards.length > 1 && (
          <nav class="tabs" aria-label="Boards">
            {boards.map(({ name }) => (
              <a key={name} href={href("tasks", name)} aria-current={name === board ? "true" : undefined}>
                {name}
              </a>
            ))}
          </nav>
        )}
        <Problem text={query.error.value} />
        <Scroll label={`The board ${board}`} kind="board">
          {(Object.keys(stateLabels) as TaskState[]).map((state) => (
            <Column key={state} state={state} tasks={tasks} />
          ))}
        </Scroll>
      </View>
      {opened && <TaskPanel key={opened} id={opened} back={href("tasks", item)} />}
    </>
  );
}
