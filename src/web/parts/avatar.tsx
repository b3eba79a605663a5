import type { PaneState } from "../../../providers/verdict.js";
import { systemName } from "../../shared/names.js";
import { isPerson, memberNamed } from "../state/room.js";
import type { Member } from "../state/types.js";
import { Tag, type Tone } from "./controls.js";

const hues = [275, 40, 160, 330, 235, 75, 195, 10, 130, 305];

function hueOf(name: string): number {
  return hues[[...name].reduce((hash, char) => (hash * 31 + char.codePointAt(0)!) % 9973, 7) % hues.length]!;
}

export const stateTones: Record<PaneState, Tone> = {
  idle: "good",
  working: "busy",
  starting: "busy",
  draft: "warn",
  blocked: "warn",
  limit: "warn",
  exited: "bad",
  unknown: "plain",
};

export function standingOf({ state, presence }: Member): [text: string, tone: Tone] {
  if (presence === "offline") return [presence, "plain"];
  return state ? [state, stateTones[state]] : [presence, presence === "here" ? "good" : "bad"];
}

/** People are round and programs square. */
export function Avatar({ name, hasDot }: { name: string; hasDot?: boolean }) {
  const member = memberNamed(name);
  if (name === systemName) return <img class="avatar" src="/icon.svg" alt="" />;
  return (
    <span class={isPerson(member) ? "avatar person" : "avatar"} style={{ "--hue": hueOf(name) }} aria-hidden="true">
      {[...name][0]}
      {hasDot && member && <i class={`dot ${standingOf(member)[1]}`} />}
    </span>
  );
}

/** Says what kind of member wrote it, so that nobody passes for another. */
export function AuthorTag({ name }: { name: string }) {
  const { kind, provider, guest } = memberNamed(name) ?? {};
  if (guest) return <Tag>{guest.isPerson ? "teammate" : `${guest.owner}'s agent`}</Tag>;
  if (kind === "outside" || kind === "command") return <Tag>program</Tag>;
  return kind === "agent" ? <Tag>{provider === name ? "agent" : provider}</Tag> : null;
}
