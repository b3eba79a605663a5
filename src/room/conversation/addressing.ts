// Whom a written message reaches, and how urgently.
import { checkAddressee, mentionsIn, openingMentionsIn } from "../../shared/mentions.js";
import { bareName, channelLabel, everyone, wholeChannel } from "../../shared/names.js";
import { Refusal } from "../../shared/refusal.js";
import { members, operatorId } from "../members/members.js";
import type { Store } from "../storage/store.js";
import type { Cause, Channel, Member, Message } from "../types.js";
import { membersOf } from "./channels.js";
import type { Recipient } from "./messages.js";
import { partiesTo } from "./threads.js";

export interface Address {
  readonly author: number;
  readonly text: string;
  /** Names, with `!` in front to steer. If given, mentions in the text are just text. */
  readonly to?: readonly string[] | undefined;
  readonly quiet?: boolean | undefined;
  readonly channel: Channel;
  readonly answered?: Message | undefined;
}

interface Group {
  readonly members: readonly Member[];
  readonly cause: Cause;
}

/** Whom each name that may follow an `@` stands for. A later entry takes the name from an earlier one. */
function groupsOf(present: readonly Member[], listeners: readonly Member[]): Map<string, Group> {
  const tags = new Set(present.flatMap((member) => member.tags));
  return new Map<string, Group>([
    ...[...tags].map((tag): [string, Group] => [
      tag,
      { members: present.filter((member) => member.tags.includes(tag)), cause: "named" },
    ]),
    [everyone, { members: present, cause: "all" }],
    [wholeChannel, { members: listeners, cause: "all" }],
    ...present.map((member): [string, Group] => [member.name, { members: [member], cause: "named" }]),
  ]);
}

/** `isForAll`: it is meant for whoever is in the channel, and so also for a member who is away. */
export function addressed(store: Store, address: Address): { recipients: Recipient[]; isForAll: boolean } {
  const { author, text, to, quiet, channel, answered } = address;
  const present = members(store);
  const inside = membersOf(store, channel.id);
  const isReader = ({ id }: Member): boolean => channel.kind === "public" || inside.has(id);
  const listeners = present.filter(({ id }) => inside.get(id)?.isMuted === false);
  const groups = groupsOf(present, listeners);
  const names = [...groups.keys()];
  const given = to?.map((name) => ({ name: bareName(name.replace(/^!/, "")), steers: name.startsWith("!") }));
  // Further on in a private message, an outsider's name is only spoken of.
  for (const { name } of given ?? openingMentionsIn(text)) {
    checkAddressee(name, names);
    const group = groups.get(name)!;
    if (group.cause === "named" && !group.members.some(isReader)) throw notInside(name, channel);
  }
  const mentions = (given ?? mentionsIn(text, names))
    .map(({ name, steers }) => ({ ...groups.get(name)!, steers }))
    .filter((group) => group.cause === "all" || group.members.some(isReader));

  const reached = new Map<number, Recipient>();
  const reach = (some: readonly Member[], cause: Cause, wakes = true): void => {
    for (const member of some.filter((each) => each.id !== author && isReader(each) && !reached.has(each.id))) {
      const steers = mentions.some((group) => group.steers && group.members.includes(member));
      reached.set(member.id, { member, cause, urgency: quiet || !wakes ? "quiet" : steers ? "steer" : "wake" });
    }
  };
  const parties = answered ? partiesTo(store, answered.thread ?? answered.id) : new Map<number, boolean>();
  const asker = present.filter(({ id, name }) => name === answered?.from && parties.get(id) !== false);
  reach([...mentions.flatMap((group) => (group.cause === "named" ? group.members : [])), ...asker], "named");
  if (channel.kind === "direct") {
    reach(listeners, "named");
    reach(present, "channel", false);
  }
  for (const group of mentions) reach(group.members, group.cause);
  const followers = present.filter(({ id }) => parties.get(id));
  reach(followers, "thread");
  // A reply to oneself, to a notice or to someone who is gone goes to the channel, or nobody would get it.
  const hasCompany = [...asker, ...present.filter(({ id }) => parties.has(id))].some(({ id }) => id !== author);
  const isOpen = mentions.length === 0 && !hasCompany;
  if (isOpen) reach(listeners, "channel", author === operatorId);
  const isForAll = isOpen || channel.kind === "direct" || mentions.some(({ cause }) => cause === "all");
  return { recipients: [...reached.values()], isForAll };
}

function notInside(name: string, channel: Channel): Refusal {
  const invite = channel.kind === "direct" ? "Write" : `Run: channel invite ${channel.name} ${name}. Or write`;
  return new Refusal(`@${name} cannot read ${channelLabel(channel.name)}. ${invite} in the channel general.`);
}
