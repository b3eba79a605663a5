// What every view needs to know of the room.
import { computed } from "@preact/signals";
import type { PaneEntry, RoomEntry } from "../../network/wire.js";
import type { ChannelSummary } from "../../room/conversation/unread.js";
import type { Guest } from "../../room/guests/guests.js";
import { channelLabel, everyone, wholeChannel } from "../../shared/names.js";
import { call, request } from "./api.js";
import { noEvent, Query } from "./query.js";
import { may, me } from "./session.js";
import type { Member, Need } from "./types.js";

function kept<Item>(load: () => Promise<readonly Item[]>, changedBy: RegExp) {
  const query = new Query(load, changedBy);
  query.follow();
  return Object.assign(
    computed(() => query.result.value ?? []),
    { refresh: query.refresh },
  );
}

export const channels = kept(
  async () => (await call<{ channels: ChannelSummary[] }>("channels")).channels,
  /^(message|deleted|channel|joined|left|renamed|removed)$/,
);

async function loadMembers(): Promise<Member[]> {
  const [{ members }, { people }] = await Promise.all([
    call<{ members: Member[] }>("who"),
    call<{ people: Guest[] }>("people"),
  ]);
  return members.map((member) => ({ ...member, guest: people.find(({ name }) => name === member.name) }));
}

export const members = kept(loadMembers, /^(?!(message|receipt|reacted|edited|deleted)$)/);

export const needs = kept(
  async () => (may("attention") ? (await call<{ needs: Need[] }>("attention")).needs : []),
  /^(panes|receipt|granted|queued|unqueued)$/,
);

export const panes = kept(async () => (await request<{ panes: PaneEntry[] }>("/api/panes")).panes, /^panes$/);

/** Other rooms send us no events, so this is asked again when the window or the switcher gets the focus. */
export const rooms = kept(
  async () => (me.value.role === "operator" ? (await request<{ rooms: RoomEntry[] }>("/api/rooms")).rooms : []),
  noEvent,
);

export const memberNamed = (name: string): Member | undefined => members.value.find((each) => each.name === name);

export const isPerson = (member: Member | undefined): boolean =>
  member?.kind === "operator" || !!member?.guest?.isPerson;

/** The names that may follow an `@`, as one text, so that only a change in them draws the messages again. */
const nameList = computed(() => {
  const names = [members.value.map(({ name }) => name), members.value.flatMap(({ tags = [] }) => tags)].flat();
  return [...new Set([...names, everyone, wholeChannel])].join(" ");
});
export const mentionable = computed(() => nameList.value.split(" "));

/** One text for the same reason. */
const agentList = computed(() => members.value.flatMap(({ name, kind }) => (kind === "agent" ? name : [])).join(" "));
export const agentNames = computed(() => new Set(agentList.value.split(" ")));

export const labelOf = (channel: string): string => channelLabel(channel, me.value.name);

/** A channel as addresses and commands name it: `ops`, or `@bob`. */
export const keyOf = (channel: string): string => labelOf(channel).replace(/^#/, "");
