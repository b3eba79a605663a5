// One task, with its thread and what can be done to it.
import { ThumbsDown, ThumbsUp } from "lucide-preact";
import type { Task, TaskState } from "../../room/work/types.js";
import { stateWords, taskRef, taskRefs } from "../../shared/texts/task-text.js";
import { Thread } from "../conversation/thread.js";
import { Button, Facts, Problem } from "../parts/controls.js";
import { askForm, type Field, type Values } from "../parts/form.js";
import { Markdown } from "../parts/markdown.js";
import { pickFrom } from "../parts/picker.js";
import { Panel, Scroll } from "../parts/view.js";
import { call } from "../state/api.js";
import { useQuery } from "../state/query.js";
import { members } from "../state/room.js";
import { go, href } from "../state/route.js";
import { may, me } from "../state/session.js";
import { act } from "../state/toasts.js";

export const stateLabels: Record<TaskState, string> = {
  proposed: "Proposed",
  todo: "To do",
  doing: "Doing",
  review: "Review",
  done: "Done",
  cancelled: "Cancelled",
};

const fieldsOf = ({ title, details, criteria = [], board }: Partial<Task>): Field[] => [
  { name: "title", label: "Title", value: title, isRequired: true },
  { name: "details", label: "Details", value: details, kind: "lines" },
  { name: "criteria", label: "Done when (one a line)", value: criteria.join("\n"), kind: "lines" },
  { name: "board", label: "Board", value: board },
];

const inputOf = ({ criteria = "", details = "", ...rest }: Values) => ({
  ...rest,
  details,
  criteria: criteria.split(/\r?\n/).filter((line) => line.trim()),
});

export function addTask(board: string): void {
  const owner: Field = {
    name: "owner",
    label: "Owner",
    choices: [["", "Nobody yet"], ...members.value.map(({ name }) => name)],
  };
  askForm(
    "New task",
    { verb: "Add", fields: [...fieldsOf({ board }), owner] },
    (values) => call<Task>("task add", inputOf(values)),
    (task) => task.board !== board && go(href("tasks", task.board)),
  );
}

export function moveTask({ id }: Task, state: TaskState): void {
  const input = { task: taskRef(id), state };
  if (state !== "done") return void act("task move", input);
  const result: Field = {
    name: "result",
    label: "What came of it",
    kind: "lines",
    isRequired: me.value.role !== "operator",
  };
  askForm(`Finish ${input.task}`, { verb: "Finish", fields: [result] }, (values) =>
    call("task move", { ...input, ...values }),
  );
}

function Actions({ task: whole }: { task: Task }) {
  const task = taskRef(whole.id);
  const states = (Object.keys(stateLabels) as TaskState[])
    .filter((state) => state !== "proposed" && state !== whole.state)
    .map((state) => ({ label: stateLabels[state], choose: () => moveTask(whole, state) }));
  const owners = [
    ...members.value.map(({ name }) => ({ label: name, choose: () => act("task assign", { task, owner: name }) })),
    { label: "Nobody", choose: () => act("task release", { task }) },
  ];
  const edit = () =>
    askForm(`Edit ${task}`, { verb: "Save", fields: fieldsOf(whole) }, (values) =>
      call("task edit", { task, ...inputOf(values) }),
    );
  return (
    <div class="row">
      <Button label="Move" onClick={() => pickFrom(`Move ${task}`, "A state", states)} />
      <Button label="Assign" onClick={() => pickFrom(`Assign ${task}`, "A member", owners)} />
      <Button label="Edit" onClick={edit} />
      {whole.state === "proposed" && (
        <>
          <Button label="For" icon={ThumbsUp} onClick={() => act("task vote", { task, vote: "up" })} />
          <Button label="Against" icon={ThumbsDown} onClick={() => act("task vote", { task, vote: "down" })} />
        </>
      )}
    </div>
  );
}

export function TaskPanel({ id, back }: { id: number; back: string }) {
  const query = useQuery(() => call<Task>("task show", { task: taskRef(id) }), /^task$/);
  const task = query.result.value;
  const prose = (text: string | null) => text && <Markdown text={text} />;
  return (
    <Panel title={taskRef(id)} note={task && stateWords(task)} back={back}>
      <Problem text={query.error.value} />
      {task && (
        <Scroll label="The task" kind="details task-details">
          <h2>{task.title}</h2>
          <Facts
            facts={{
              Owner: task.owner ?? "Nobody",
              "Added by": task.creator,
              Needs: taskRefs(task.needs),
              Details: prose(task.details),
              "Done when": prose(task.criteria.map((each) => `- ${each}`).join("\n")),
              For: task.votes?.up.join(", "),
              Against: task.votes?.down.join(", "),
              Result: prose(task.result),
            }}
          />
          {may("task move") && <Actions task={task} />}
        </Scroll>
      )}
      {task?.thread && <Thread place={{ channel: "general", thread: task.thread }} />}
    </Panel>
  );
}
