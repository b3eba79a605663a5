// One run: its steps, its question, and what it has changed.
import { ChevronRight, CircleCheck, CircleDashed, CircleDot, CircleMinus, CircleX } from "lucide-preact";
import { useEffect } from "preact/hooks";
import type { Runs } from "../../plans/runs.js";
import { durationText } from "../../shared/durations.js";
import { plainText } from "../../shared/text.js";
import { Button, Facts, Problem, Tag } from "../parts/controls.js";
import { askForm } from "../parts/form.js";
import { Patch } from "../parts/patch.js";
import { call } from "../state/api.js";
import { noEvent, useQuery } from "../state/query.js";
import { href } from "../state/route.js";
import { link, may } from "../state/session.js";
import { act } from "../state/toasts.js";

type Run = Awaited<ReturnType<Runs["show"]>>;

const marks = {
  success: [CircleCheck, "good"],
  failure: [CircleX, "bad"],
  skipped: [CircleMinus, "plain"],
  running: [CircleDot, "busy"],
  unfinished: [CircleDashed, "plain"],
} as const;

export function RunState({ run: { state } }: { run: Pick<Run, "state"> }) {
  const tone = state === "running" ? "busy" : state === "succeeded" ? "good" : state === "failed" ? "bad" : "warn";
  return <Tag tone={tone}>{state}</Tag>;
}

/** A run's steps are no events of the room's, so this waits on the run itself. */
function useProgress(id: number, run: Run | undefined, onChange: () => void): void {
  const after = run?.state === "running" ? run.entries.length : undefined;
  useEffect(() => {
    if (after === undefined) return;
    const stop = new AbortController();
    // A call that fails is made again when the link is back.
    call("runs progress", { id, after }, { signal: stop.signal }).then(onChange, () => {});
    return () => stop.abort();
  }, [after, link.value]);
}

function StepRow({ step, isRunning }: { step: Run["steps"][number]; isRunning: boolean }) {
  const { name, agent, attempt, elapsedMs, outcome, summary, input, output, turns } = step;
  const state = outcome ?? (isRunning ? "running" : "unfinished");
  const [Icon, tone] = marks[state];
  const block = (text: string | null) => text && <pre>{plainText(text)}</pre>;
  const links = turns.map((turn) => (
    <a key={turn} href={href("turns", turn)}>
      Turn {turn}{" "}
    </a>
  ));
  return (
    <details class="step">
      <summary>
        <ChevronRight />
        <Icon class={tone} aria-label={state} />
        <b>{name}</b>
        {attempt > 1 && <Tag>attempt {attempt}</Tag>}
        {agent && <Tag>{agent}</Tag>}
        <span class="grow muted">{summary}</span>
        <small>{outcome && durationText(elapsedMs)}</small>
      </summary>
      <Facts facts={{ Given: block(input), Result: block(output), Turns: links.length > 0 && links }} />
    </details>
  );
}

function Question({ run: { id, waitsFor, entries, steps } }: { run: Run }) {
  const isOpen = (step: number): boolean =>
    !steps[step - 1]?.outcome &&
    entries.findLast((entry) => /^(asked|answered)$/.test(entry.type) && "step" in entry && entry.step === step)
      ?.type === "asked";
  const [asking] = entries.flatMap((entry) => (entry.type === "asked" && isOpen(entry.step) ? entry.asking : []));
  // An edited step can be any command, so that is for the terminal.
  const choices = may("runs answer") ? asking?.choices.filter((choice) => choice !== "edit") : [];
  return (
    <div class="card row waiting">
      <p class="wide">{waitsFor}</p>
      {choices?.map((choice) => (
        <Button key={choice} label={choice} onClick={() => act("runs answer", { id, choice: choice.split(" ")[0] })} />
      ))}
    </div>
  );
}

export function RunDetails({ id, onChange }: { id: number; onChange: () => void }) {
  const query = useQuery(() => call<Run>("runs show", { id }), /^panes$/);
  const loadDiffs = async () =>
    may("runs diff") ? call<{ diffs: Awaited<ReturnType<Runs["diffs"]>> }>("runs diff", { id }) : undefined;
  const changes = useQuery(loadDiffs, noEvent);
  const run = query.result.value;
  const refresh = () => [query.refresh(), changes.refresh(), onChange()];
  useProgress(id, run, refresh);
  if (!run) return <Problem text={query.error.value} />;
  const { state, task, plan, agents, reason, steps, waitsFor } = run;
  const cancel = () =>
    askForm(
      "Cancel the run?",
      { verb: "Cancel it", isDangerous: true, note: "Its work is kept, and it can be resumed." },
      () => call("runs cancel", { id }),
      refresh,
    );
  return (
    <>
      <div class="row">
        <h2>Run {id}</h2>
        <span class="wide">
          <RunState run={run} />
        </span>
        {state === "running" && may("runs cancel") && <Button label="Cancel" onClick={cancel} />}
      </div>
      <Facts
        facts={{
          Task: task,
          Plan: plan,
          Agents: agents.map(({ name }) => name).join(", "),
          Ended: state !== "succeeded" && reason,
        }}
      />
      {waitsFor && <Question run={run} />}
      <div class="steps">
        {steps.map((step) => (
          <StepRow key={step.step} step={step} isRunning={state === "running"} />
        ))}
      </div>
      <Problem text={changes.error.value} />
      {changes.result.value?.diffs.flatMap(({ checkout, agent, patch }) => [
        <h3 key={`${checkout}:`}>{agent ? `The work of ${agent}` : "Changes"}</h3>,
        <Patch key={checkout} text={patch} />,
      ])}
    </>
  );
}
