// The rules that a joined machine may call, each behind a check of whose it is. src/machines/inputs.ts checks the shapes.
import { readFileSync } from "node:fs";
import { Refusal } from "../../shared/refusal.js";
import { checkoutPath, checkoutsWithAgents } from "../checkouts.js";
import { channelNamed } from "../conversation/channels.js";
import { remind } from "../conversation/messages.js";
import { postAnswer, reach, type Saying, say } from "../conversation/saying.js";
import { locate, type TimelineQuery, timeline } from "../conversation/timeline.js";
import { channels, markRead } from "../conversation/unread.js";
import { countWake, outlook, pause, progress, resume, wakesSince } from "../mail/brake.js";
import { confirm, fail, handOver, hold, offerAgain, retry, takeBack, wakeCalledOff } from "../mail/receipts.js";
import { members, memberWithId } from "../members/members.js";
import { exit } from "../members/presence.js";
import { setCause } from "../memory/event-log.js";
import { recap } from "../memory/recap.js";
import type { Filters } from "../search/filters.js";
import { search } from "../search/search.js";
import { type Claim, claim } from "../stick/claims.js";
import { type Passing, pass, sticks, take } from "../stick/stick.js";
import { decline, holdings, lapse, passForIdle, rest, setStalled, tellDirtyFiles } from "../stick/succession.js";
import * as turns from "../stick/turns.js";
import type { Store } from "../storage/store.js";
import { capabilities } from "../work/capabilities.js";
import { boardOverview, boards } from "../work/tasks.js";
import { finishing } from "./finishing.js";
import type { Machine } from "./machine.js";
import { ordering } from "./orders.js";
import { admit, dismiss, vacate } from "./presence.js";

type Rule<Input, Result> = (store: Store, input: Input) => Result;

// Each of these puts a check before a rule: that the member, turn or checkout in its input is the machine's own.
const ofMember =
  <Result>(rule: Rule<number, Result>) =>
  (machine: Machine, member: number): Result =>
    rule(machine.store, machine.member(member));

const withMember =
  <Input extends { member: number }, Result>(rule: Rule<Input, Result>) =>
  (machine: Machine, input: Input): Result =>
    rule(machine.store, { ...input, member: machine.member(input.member) });

const withAgent =
  <Input extends { member: number }, Result>(rule: Rule<Input, Result>) =>
  (machine: Machine, input: Input): Result =>
    rule(machine.store, { ...input, member: machine.agent(input.member) });

const withTurn =
  <Input extends { turn: number }, Result>(rule: Rule<Input, Result>) =>
  (machine: Machine, input: Input): Result =>
    rule(machine.store, { ...input, turn: machine.turn(input.turn) });

const withCheckout =
  <Input extends { checkout: string }, Result>(rule: Rule<Input, Result>) =>
  (machine: Machine, input: Input): Result =>
    rule(machine.store, { ...input, checkout: machine.path(input.checkout) });

const oneOrAllAgents =
  (rule: Rule<number, void>) =>
  (machine: Machine, agent: number | undefined): void => {
    for (const id of agent === undefined ? machine.agentIds : [machine.agent(agent)]) rule(machine.store, id);
  };

const presence = {
  vacate,
  join: admit,
  exit: withAgent(exit),
  leave: (machine: Machine, agent: number) => dismiss(machine.store, machine.agent(agent)),
  members: ({ store }: Machine) => members(store),
  capabilities: ({ store }: Machine) => capabilities(store),
};

const waking = {
  outlook: withMember(outlook),
  hold: withAgent(hold),
  fail: withAgent(fail),
  retry: ofMember(retry),
  countWake: ofMember(countWake),
  wakeCalledOff: ofMember(wakeCalledOff),
  progress: withAgent(progress),
  handOver: withMember(handOver),
  confirm: ofMember(confirm),
  offerAgain: ofMember(offerAgain),
  takeBack: withAgent(takeBack),
  remind: withAgent(remind),
  recap: ofMember(recap),
  pause: oneOrAllAgents(pause),
  resume: oneOrAllAgents(resume),
  setCause: (machine: Machine, { member, message }: { member: number; message: null }) =>
    setCause(machine.store, { member: machine.agent(member), message }),
  wakesSince: (machine: Machine, since: number) => {
    const names = machine.agentIds.map((id) => memberWithId(machine.store, id).name);
    return wakesSince(machine.store, since).filter(({ name }) => names.includes(name));
  },
};

function checkPlace(machine: Machine, { channel = 1, thread }: Pick<TimelineQuery, "channel" | "thread">): void {
  machine.channel(channel);
  if (thread !== undefined) machine.message(thread);
}

type Place = { member: number; channel: number; thread?: number | undefined };

const withPlace =
  <Result>(rule: Rule<Place, Result>) =>
  (machine: Machine, place: Place): Result => {
    checkPlace(machine, place);
    return withMember(rule)(machine, place);
  };

const talking = {
  say(machine: Machine, saying: Omit<Saying, "files"> & { files: readonly { name: string; base64: string }[] }) {
    const files = saying.files.map(({ name, base64 }) => ({ name, content: Buffer.from(base64, "base64") }));
    if (saying.usualChannel !== undefined) machine.channel(saying.usualChannel);
    return say(machine.store, { ...saying, author: machine.author(saying.author), files });
  },
  postAnswer(machine: Machine, answer: Parameters<typeof postAnswer>[1]) {
    const author = machine.author(machine.agent(answer.author));
    if (answer.privateChannel !== undefined) machine.channel(answer.privateChannel);
    for (const id of answer.to) machine.message(id);
    postAnswer(machine.store, { ...answer, author });
  },
  timeline(machine: Machine, query: TimelineQuery) {
    checkPlace(machine, query);
    return timeline(machine.store, query);
  },
  attachment(machine: Machine, { message, place }: { message: number; place: number }) {
    const file = machine.message(message).attachments?.[place];
    if (!file) throw new Refusal(`Message ${message} has no such attachment.`);
    return readFileSync(file.path, "base64");
  },
  boards: ({ store }: Machine) => boards(store),
  boardOverview: ({ store }: Machine, query: Parameters<typeof boardOverview>[1]) => boardOverview(store, query),
  messageWithId: (machine: Machine, id: number) => machine.message(id),
  findChannel: withMember((store, { member, channel }: { member: number; channel: string }) =>
    channelNamed(store, member, channel),
  ),
  search: (machine: Machine, query: Filters & { query: string; limit: number }) =>
    search(machine.store, { ...query, reader: machine.member(query.reader) }),
  channels: ofMember(channels),
  locate: withMember(locate),
  reach: withPlace(reach),
  markRead: withPlace(markRead),
};

const stick = {
  sticks: (machine: Machine) => machine.own(sticks(machine.store)),
  holdings: (machine: Machine) =>
    holdings(machine.store).flatMap((holding) =>
      machine.ownPaths([holding.path]).map((path) => ({ ...holding, path })),
    ),
  take: (machine: Machine, member: number) => machine.own([take(machine.store, machine.member(member))])[0],
  pass(machine: Machine, { path, ...passing }: Passing & { path: string }) {
    machine.author(passing.member);
    return machine.own([pass(machine.store, { ...passing, path: machine.path(path) })])[0];
  },
  decline: (machine: Machine, { path, ...input }: { member: number; reason: string; path: string }) =>
    machine.own([withMember(decline)(machine, { ...input, path: machine.path(path) })])[0],
  claim(machine: Machine, input: Claim) {
    const outcome = withAgent(claim)(machine, { ...input, paths: input.paths.map((path) => machine.path(path)) });
    return outcome.mayWrite ? outcome : { ...outcome, path: machine.ownPaths([outcome.path])[0] };
  },
  lapse: (machine: Machine, turn: number) => lapse(machine.store, machine.turn(turn)),
  passForIdle(machine: Machine, idle: Parameters<typeof passForIdle>[1]) {
    // The handoff is posted in the holder's name, and the operator may be holding this machine's stick.
    const holding = holdings(machine.store).find(({ turn }) => turn === idle.turn);
    if (holding) machine.author(holding.holder);
    withTurn(passForIdle)(machine, idle);
  },
  rest: ofMember(rest),
  setStalled: withAgent(setStalled),
  tellDirtyFiles: withTurn(tellDirtyFiles),
};

const snapshots = {
  unfinishedTurns: (machine: Machine) => machine.own(turns.unfinishedTurns(machine.store, machine.name)),
  checkoutsWithAgents: (machine: Machine) => machine.ownPaths(checkoutsWithAgents(machine.store, machine.name)),
  checkoutPath: (machine: Machine, id: number) =>
    machine.ownPaths([checkoutPath(machine.store, machine.checkout(id))])[0],
  baseline: (machine: Machine, path: string) => turns.baseline(machine.store, machine.path(path)),
  setBaseline: withCheckout(turns.setBaseline),
  recordStray: withCheckout(turns.recordStray),
  recordOpening: withTurn(turns.recordOpening),
  recordClosing: (machine: Machine, closing: turns.Closing) =>
    withCheckout(turns.recordClosing)(machine, { ...closing, turn: machine.turn(closing.turn) }),
  turns: (machine: Machine, limit: number) => machine.own(turns.turnsOn(machine.store, machine.name, limit)),
  turnNumbered: (machine: Machine, turn: number) =>
    machine.own([turns.turnNumbered(machine.store, machine.turn(turn))])[0],
  inTurnOrder: (machine: Machine, [from, to]: readonly [number, number]) =>
    machine.own(turns.inTurnOrder(machine.store, [machine.turn(from), machine.turn(to)])),
  forgetOldSnapshots: ({ store, name }: Machine) => turns.forgetOldSnapshots(store, name),
  flag: (machine: Machine, flag: turns.Flag) =>
    withTurn(turns.flag)(machine, { ...flag, holder: flag.holder && machine.member(flag.holder) }),
  warn: ({ store, name }: Machine, text: string) => turns.warn(store, `on ${name}'s machine: ${text}`),
};

export const allowed = { ...presence, ...waking, ...talking, ...stick, ...snapshots, ...finishing, ...ordering };

export type AllowedName = keyof typeof allowed;
