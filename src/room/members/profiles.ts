// What members say of themselves, whether they can be reached, and how their mail has fared.
import { hourMs } from "../../shared/durations.js";
import { tagsPerMemberMax, waitingCountedMax } from "../../shared/limits.js";
import { bareName, checkedName } from "../../shared/names.js";
import { Refusal } from "../../shared/refusal.js";
import { oneLine } from "../../shared/text.js";
import { taskRef } from "../../shared/texts/task-text.js";
import { unread } from "../mail/receipts.js";
import type { Store } from "../storage/store.js";
import type { Member } from "../types.js";
import type { DeliveryFigures, Profile } from "../work/types.js";
import { memberEverNamed, members, memberWithId, operatorId } from "./members.js";

export function presenceOf({ presence, isOffline }: Member): Profile["presence"] {
  return presence === "here" && isOffline ? "offline" : presence;
}

export function profileOf(store: Store, id: number): Profile {
  const member = memberWithId(store, id);
  const { description, activity } = store.get<{ description: string | null; activity: string | null }>(
    "SELECT description, activity FROM members WHERE id = ?",
    id,
  )!;
  const claimed = store.get<{ id: number; title: string }>(
    "SELECT id, title FROM tasks WHERE owner = ? AND state = 'doing' ORDER BY changed_at DESC, id DESC",
    id,
  );
  const task = activity ?? (claimed ? `${taskRef(claimed.id)} ${claimed.title}` : null);
  return { name: member.name, presence: presenceOf(member), description, task, tags: member.tags };
}

export function profiles(store: Store): (Profile & Pick<Member, "id" | "kind" | "provider">)[] {
  return members(store).map(({ id, kind, provider }) => ({ id, kind, provider, ...profileOf(store, id) }));
}

export function deliveryFigures(store: Store, member: number): DeliveryFigures {
  return store.get<DeliveryFigures>(
    `SELECT delivered, acked, waiting, failed,
       (SELECT count(*) FROM wakes WHERE member = members.id AND at > ?) AS wakesInLastHour
     FROM members, (SELECT total(state != 'failed') AS waiting, total(state = 'failed') AS failed
       FROM (SELECT state FROM receipts WHERE member = ? AND ${unread} LIMIT ${waitingCountedMax}))
     WHERE id = ?`,
    store.now - hourMs,
    member,
    member,
  )!;
}

interface ProfileChange {
  readonly actor: number;
  /** Default: the actor. */
  readonly member?: string;
  /** An empty text clears the field. */
  readonly description?: string;
  readonly task?: string;
  readonly tag?: readonly string[];
  readonly untag?: readonly string[];
}

const tagsIn = (words: readonly string[]): string[] =>
  words.flatMap((word) => word.split(/[\s,]+/).filter(Boolean)).map(bareName);

export function setProfile(
  store: Store,
  { actor, description, task, tag = [], untag = [], ...change }: ProfileChange,
): Profile {
  const member = change.member === undefined ? memberWithId(store, actor) : memberEverNamed(store, change.member);
  if (actor !== member.id && actor !== operatorId) {
    throw new Refusal(
      `Only ${member.name} or the operator may describe ${member.name}. Leave the name out to describe yourself.`,
    );
  }
  const added = tagsIn(tag).map(checkedName);
  const clash = members(store).find(({ name }) => added.includes(name));
  if (clash) throw new Refusal(`@${clash.name} is a member, so it cannot be a tag. Choose another word.`);
  const tags = [...new Set([...member.tags, ...added])].filter((each) => !tagsIn(untag).includes(each));
  if (tags.length > tagsPerMemberMax)
    throw new Refusal(`A member has at most ${tagsPerMemberMax} tags. Take some off with --untag.`);
  store.run(
    `UPDATE members SET description = nullif(coalesce(?, description), ''), activity = nullif(coalesce(?, activity), ''),
       tags = ? WHERE id = ?`,
    description === undefined ? null : oneLine(description, Infinity),
    task === undefined ? null : oneLine(task, Infinity),
    tags.join(" "),
    member.id,
  );
  store.append({ type: "profile" }, member.id);
  return profileOf(store, member.id);
}
