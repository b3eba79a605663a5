import { Workflow } from "lucide-preact";
import type { Runs } from "../../plans/runs.js";
import { durationText } from "../../shared/durations.js";
import { Empty, Problem } from "../parts/controls.js";
import { Time } from "../parts/time.js";
import { Split, View } from "../parts/view.js";
import { call } from "../state/api.js";
import { useQuery } from "../state/query.js";
import { href, route } from "../state/route.js";
import { RunDetails, RunState } from "./run.js";

type Listed = Awaited<ReturnType<Runs["list"]>>;

export function RunsView() {
  const query = useQuery(() => call<{ runs: Listed }>("runs", { limit: 50 }), /^(panes|granted|turn-ended)$/);
  const runs = query.result.value?.runs;
  const chosen = Number(route.value.item) || runs?.[0]?.id;
  const list = runs?.map((run) => (
    <a key={run.id} href={href("runs", run.id)} aria-current={run.id === chosen ? "true" : undefined}>
      <span class="row">
        <b class="grow">Run {run.id}</b>
        <RunState run={run} />
      </span>
      <span class="grow">{run.task}</span>
      <small>
        {run.plan} · <Time at={run.startedAt} hasDay /> · {durationText(run.elapsedMs)}
      </small>
    </a>
  ));
  return (
    <View title="Runs" icon={Workflow} note="Agents that work through a plan">
      <Problem text={query.error.value} />
      {runs?.length === 0 && (
        <Empty icon={Workflow} title="No runs yet">
          Start one with <code>agentmux run claude --task TEXT</code>
        </Empty>
      )}
      {!!runs?.length && (
        <Split label="All runs" list={list}>
          <RunDetails key={chosen} id={chosen!} onChange={query.refresh} />
        </Split>
      )}
    </View>
  );
}
