// A message's words, by its kind.

import { AlarmClock, ArrowRight, type LucideIcon, SquareCheckBig, Wand, Zap } from "lucide-preact";
import type { Handoff } from "../../room/types.js";
import { changedText, visible } from "../../shared/texts/file-lists.js";
import { isAdviceToAgents } from "../../shared/texts/task-text.js";
import { Facts } from "../parts/controls.js";
import { Markdown } from "../parts/markdown.js";
import { agentNames, mentionable } from "../state/room.js";
import { href } from "../state/route.js";
import { may } from "../state/session.js";
import type { Message } from "../state/types.js";

const workIcons: Partial<Record<Message["kind"], LucideIcon>> = {
  task: SquareCheckBig,
  reminder: AlarmClock,
  call: Zap,
};

export function HandoffCard({ from, handoff }: { from: string; handoff: Handoff }) {
  const { to, status, next_action, artifacts, changed, isAutomatic } = handoff;
  return (
    <div class="handoff">
      <p class="handoff-title">
        <Wand /> {isAutomatic ? "Automatic handoff" : "Handoff"}
        <span>
          {from} <ArrowRight aria-label="to" /> {to ?? "nobody"}
        </span>
      </p>
      <Facts
        facts={{
          [isAutomatic ? "Said" : "Done"]: <Markdown text={status} />,
          Next: <Markdown text={next_action} />,
          Files: visible(artifacts.join(", ")),
          Git: changed && (
            <>
              {may("diff") && changed.count > 0 ? (
                <a href={href("turns", changed.turn)}>Turn {changed.turn}</a>
              ) : (
                `Turn ${changed.turn}`
              )}{" "}
              changed {changedText(changed)}
            </>
          ),
        }}
      />
    </div>
  );
}

/** An agent whose name was pasted, or only spoken of, was not woken. */
function namesCalledOn(receipts: Message["receipts"]): string[] {
  const isWoken = (name: string): boolean => receipts.some(({ to, urgency }) => to === name && urgency !== "quiet");
  return mentionable.value.filter((name) => !agentNames.value.has(name) || isWoken(name));
}

export function Body({ message: { kind, from, text, handoff, deleted, receipts } }: { message: Message }) {
  if (deleted) return <p class="muted deleted">Deleted by {deleted.by}</p>;
  if (handoff) return <HandoffCard from={from} handoff={handoff} />;
  if (kind === "notice") return <p class="muted as-typed">{text}</p>;
  const Icon = workIcons[kind];
  if (!Icon) return <Markdown text={text} names={namesCalledOn(receipts)} />;
  const [headline, ...rest] = text.split("\n").filter((line) => !isAdviceToAgents(line));
  const task = kind === "task" && /^T(\d+)/.exec(text)?.[1];
  return (
    <div class="work">
      <Icon />
      <div>
        {task ? <a href={href("tasks", "", { task })}>{headline}</a> : <b>{headline}</b>}
        {rest.length > 0 && (
          <div class="muted">
            <Markdown text={rest.join("\n")} />
          </div>
        )}
      </div>
    </div>
  );
}
