// Grants and workers in words. What a model reads ends in the call to make next.
import type { Grant, Offer, Worker, WorkerEvent, WorkerState } from "../../room/workers/types.js";
import { isLocal, machineNameOf, pathOnMachine } from "../places.js";
import { counted, dayAndTime } from "../text.js";
import { visible } from "./file-lists.js";
import { taskBrief } from "./task-text.js";

export const stateWords: Readonly<Record<WorkerState, string>> = {
  starting: "starting",
  working: "working",
  blocked: "blocked",
  silent: "idle with no report",
  done: "done",
  dead: "dead",
  stopped: "stopped",
  removed: "removed",
};

export function providersText({ providers }: Pick<Grant, "providers">): string {
  const each = Object.entries(providers).map(([name, models]) => name + (models[0] ? ` (${models.join(", ")})` : ""));
  return each.join(" or ");
}

export function grantText(grant: Grant): string {
  const { repository, atOnce, total, used, expiresAt, isExpired } = grant;
  const number = `${atOnce} at once, ${used > 0 ? `${total - used} of ${total} left` : `${total} in all`}`;
  const time = `${isExpired ? "expired at" : "until"} ${dayAndTime(expiresAt)}`;
  return `${providersText(grant)} in ${visible(repository)}, ${number}, ${time}`;
}

export function grantNotice(grant: Grant): string {
  const [provider] = Object.keys(grant.providers);
  return `The operator lets you start workers: ${grantText(grant)}. When a job splits into parts, run with command: \
worker start ${provider} 'ASSIGNMENT' --criteria 'CHECK'. More: help worker`;
}

export function offerText(offer: Offer): string {
  return `${providersText(offer)} in ${visible(offer.repository)}, ${offer.atOnce} at once`;
}

export function offersNotice(person: string, offers: readonly Offer[]): string {
  if (offers.length === 0) return `${person}'s machine hosts no more workers.`;
  const [provider] = Object.keys(offers.at(-1)!.providers);
  return `${person}'s machine would host workers: ${offers.map(offerText).join("; ")}. To let an agent start them: \
grant NAME ${provider} --on ${person}`;
}

export function assignmentText({ assignment, criteria }: Worker): string {
  return taskBrief({ details: assignment, criteria }).join("\n");
}

const howToReport = `When every criterion is met, commit if you can, and call report with what you did and checked. If \
something blocks you, call report with failed = true and say what you need. Then end your turn. With no report tool, run \
"report --summary TEXT [--failed]" through command.`;

export function inductionText({ coordinator, tree }: Worker): string {
  return `The operator lets ${coordinator} start workers, and you are one. Do the one assignment that ${coordinator} \
sends with this, and talk to ${coordinator} alone. ${pathOnMachine(tree!.path)} is your own worktree, on the branch ${tree!.branch} \
from commit ${tree!.base.slice(0, 8)}. Change nothing outside it, and do not merge or push.\n${howToReport}`;
}

export const comebackText = `You were restarted, and your assignment is not done. Run "worker show" with command to read \
it again, look at git status, and go on.\n${howToReport}`;

export function reportText({ name, state, report, tree }: Worker): string {
  if (state === "blocked") {
    return `${name} is blocked:\n${report}\n\nWith command: "dm ${name} TEXT" answers it, and "worker stop ${name}" ends it.`;
  }
  if (!isLocal(tree!.path)) {
    const person = machineNameOf(tree!.path);
    return `${name} is done:\n${report}\n\nIts work is on ${person}'s machine, on ${tree!.branch}, where you cannot read it. \
With command: "dm ${name} TEXT" asks for details or changes, and "worker stop ${name}" frees its place. When all is \
good, tell ${person} with say, who merges it.`;
  }
  return `${name} is done:\n${report}\n\nIts work is in ${tree!.path}, on ${tree!.branch}. Check it against the criteria. \
With command: "review ${name}" shows how to read it, "dm ${name} TEXT" asks for changes, and "worker stop ${name}" \
frees its place. When all is good, tell the operator with say, who merges it. You may pass this report on.`;
}

export function silenceNotice({ name }: Worker): string {
  return `Your worker ${name} ended its turn with no report. With command: "dm ${name} TEXT" answers it or tells it to \
go on, and "worker stop ${name}" ends it.`;
}

export function endNotice({ name, tree }: Worker, cause: string): string {
  const kept = tree ? ` Its worktree is kept, and --base ${tree.branch} starts another worker from its commits.` : "";
  return `Your worker ${name} ${cause} before it was done.${kept}`;
}

export function workerText(worker: Worker): string {
  const { name, coordinator, provider, model, state, tree, report } = worker;
  return [
    `${name} ${stateWords[state]} · ${[provider, model].filter(Boolean).join(" ")} · for ${coordinator}`,
    tree && visible(`${tree.path}, on ${tree.branch} from ${tree.base.slice(0, 8)}`),
    assignmentText(worker),
    report && `Report: ${report}`,
  ]
    .filter(Boolean)
    .join("\n");
}

export function workersText(names: readonly string[]): string {
  return `${counted(names.length, "worker")} (${names.join(", ")})`;
}

/** For the console. Undefined where a notice to the coordinator shows there already. */
export function workerEventText(event: WorkerEvent, name: string): string | undefined {
  if (event.type === "order") return undefined;
  if (event.type === "grant")
    return event.change === "revoked" ? `${name}'s grant has ended` : `${name} has a grant: /grants`;
  const texts: Partial<Record<typeof event.change, string>> = {
    started: `${event.coordinator} started ${name}: /worker show ${name}`,
    working: `${name} goes on`,
    blocked: `${name} is blocked, and asks ${event.coordinator}`,
    done: `${name} is done: /merge ${name}`,
    removed: `${name}'s worktree was removed`,
  };
  return texts[event.change];
}
