// The room as a joined machine has it. It stands where the room's thread stands on the machine that serves the room.
import { randomUUID } from "node:crypto";
import { EventEmitter } from "node:events";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { hookSecondsMax } from "../../providers/connection.js";
import type { Command, ServerContext } from "../commands/command.js";
import { isRead } from "../network/rights.js";
import type { Saying } from "../room/conversation/saying.js";
import type { AllowedName } from "../room/machines/allowed.js";
import type { HandOver } from "../room/mail/receipts.js";
import type { Joining } from "../room/members/presence.js";
import type { Room, RuleName } from "../room/rules.js";
import type { Claim } from "../room/stick/claims.js";
import { type Connection, lockRoom } from "../room/storage/database.js";
import type { Fault } from "../room/storage/faults.js";
import type { CallKey } from "../room/storage/idempotency.js";
import type { Letter, Member, RoomEvent } from "../room/types.js";
import type { Offer } from "../room/workers/types.js";
import type { Worktree } from "../room/worktrees/worktrees.js";
import type { Server } from "../server/server.js";
import { within } from "../shared/flow/within.js";
import { notOwnMember } from "../shared/network/link-text.js";
import { Refusal } from "../shared/refusal.js";
import type { RoomStatus } from "../shared/socket/status.js";
import { answerShapes, member } from "./answers.js";
import { follow } from "./following.js";
import { isForwarded, needsLink, withOwnPanes } from "./forwarding.js";
import { inputs } from "./inputs.js";
import { Link, wordsFor } from "./link.js";
import { type Membership, readMembership, writeMembership } from "./membership.js";

type Listener = (events: readonly RoomEvent[]) => void;

/** A CLI lets an edit through if its hook runs out of time. The guard asks twice, and waits for a snapshot between. */
const claimMsMax = (hookSecondsMax * 1000) / 4;

export class FarRoom extends EventEmitter<{ fault: [fault: Fault | undefined] }> {
  readonly room: Room;
  readonly link: Link;
  /** Storage is the other machine's affair: its trouble shows here as an outage. */
  readonly fault: Fault | undefined;
  person!: Member;
  isLeaving = false;
  private membership: Membership;
  private lock: Connection | undefined;
  private readonly shapes = answerShapes((checkout) => this.membership.checkouts.includes(checkout));
  private readonly eventListeners = new Set<Listener>();
  private readonly known = { sticks: [] as unknown, members: [] as unknown };
  /** Agents whose edit was refused for want of the link. They were told to end their turn. */
  private readonly putOff = new Set<number>();

  constructor(private readonly folder: string) {
    super();
    this.membership = readMembership(folder);
    this.link = new Link(this.membership);
    this.link.on("events", (events) => this.announce(events));
    this.room = this.keyed(() => undefined);
  }

  get status(): RoomStatus["joined"] {
    return { url: this.membership.origin, name: this.person.name, problem: this.link.outage?.message ?? null };
  }

  get offers(): readonly Offer[] {
    return this.membership.offers;
  }

  /** It holds from now on, whenever the room hears of it. */
  async setOffers(offers: readonly Offer[]): Promise<void> {
    this.keep({ offers });
    await this.unlessDown(this.call("setOffers", offers));
  }

  serve(server: Server): void {
    follow(server, this);
  }

  /** Resolves to false if another server has the folder. */
  async start(): Promise<boolean> {
    this.lock = lockRoom(this.folder);
    return this.lock !== undefined;
  }

  /** The room, where a rule that `keyFor` gives a key takes effect only once. */
  keyed(keyFor: (rule: RuleName) => CallKey | undefined): Room {
    const own: Record<string, ((input: never) => unknown) | undefined> = this.ownRules((name, input) =>
      this.call(name, input, keyFor(name as RuleName)),
    );
    const listen = (listener: Listener): (() => void) => {
      this.eventListeners.add(listener);
      return () => this.eventListeners.delete(listener);
    };
    const rule = (name: RuleName) => async (input: never) =>
      own[name] ? own[name](input) : this.call(name, input, keyFor(name));
    return new Proxy({} as Room, { get: (_, name: RuleName | "listen") => (name === "listen" ? listen : rule(name)) });
  }

  /** Runs a command in the room, if that is where it belongs. One that stays may have to wait for the link. */
  async forward(command: Command, input: unknown, context: ServerContext): Promise<{ result: unknown } | undefined> {
    const { caller, signal, isFromScreen } = context;
    const forwarded = isForwarded(command, isFromScreen === true);
    if (!forwarded && !needsLink(command)) return undefined;
    const { outage } = this.link;
    // Nothing is lost by asking again later.
    if (outage && isRead(command)) throw new Refusal(outage.message);
    if (outage && !outage.isFinal && isFromScreen) context.ui.tell("The link is down. That goes out when it is back.");
    await this.link.whenUp(signal);
    if (!forwarded) return undefined;
    const given: { idempotency_key?: string } = input ?? {};
    const keyed = command.isRepeatable ? { ...given, idempotency_key: given.idempotency_key ?? randomUUID() } : given;
    const request = { member: caller.member.id, name: command.name, input: keyed };
    const result = await this.link.command(request, forwarded.mayRepeat, signal);
    return { result: withOwnPanes(command, result, context.team) };
  }

  /** A rule's call never settles once the link is over for good, but whoever ran the command must be told. */
  async unlessCutOff(command: Command, answer: unknown): Promise<unknown> {
    const outage = needsLink(command) && (await this.link.outageBefore(answer, ({ isFinal }) => isFinal));
    if (outage) throw new Refusal(outage.message);
    return answer;
  }

  async close(): Promise<void> {
    this.eventListeners.clear();
    await this.link.close();
    this.lock?.close();
  }

  /** Where a rule is not just passed on. */
  private ownRules(
    callOnce: (name: string, input: unknown) => Promise<unknown>,
  ): Partial<Record<RuleName, (input: never) => unknown>> {
    const skip = (): void => {};
    return {
      // What the serving machine does for the whole room.
      ...{ fact: skip, setOffline: skip, indexMessages: () => false },
      ...{ nextDueAt: () => null, damage: () => null, runIds: () => [], missWorkers: skip },
      setFact: (fact: { name: string }) => (fact.name === "port" ? undefined : this.call("setFact", fact)),
      open: (checkout: string) => this.open(checkout),
      join: (joining: Joining) => this.call("join", { ...joining, checkout: this.adopt(joining.checkout) }),
      worktrees: () => this.membership.worktrees,
      addWorktree: (tree: Worktree) => {
        for (const checkout of [tree.origin, tree.path]) this.adopt(checkout);
        this.keep({ worktrees: [...this.membership.worktrees, tree] });
      },
      forgetWorktree: (path: string) => {
        this.keep({ worktrees: this.membership.worktrees.filter((tree) => tree.path !== path) });
        return this.call("forgetWorktree", path);
      },
      // The person queues like any member.
      takeAt: () => callOnce("take", this.person.id),
      claim: (claim: Claim) => this.claim(claim),
      handOver: (request: HandOver) => this.handOver(request),
      say: ({ files = [], ...saying }: Saying) => {
        const encoded = files.map(({ name, content }) => ({ name, base64: Buffer.from(content).toString("base64") }));
        return callOnce("say", { ...saying, files: encoded });
      },
      // These must not hold up a hook or a pane's closing. They go out when the link is back.
      rest: (member: number) => this.unlessDown(this.call("rest", member), []),
      postAnswer: (answer: unknown) => this.unlessDown(this.call("postAnswer", answer)),
      leave: (member: number) => this.unlessDown(this.call("leave", member)),
      vacate: () => {
        this.isLeaving = true;
        return this.unlessDown(this.call("vacate"));
      },
      capabilities: () => this.unlessDown(this.call("capabilities"), []),
      sticks: () => this.lastKnown("sticks"),
      members: () => this.lastKnown("members"),
    };
  }

  private async open(checkout: string): Promise<Member> {
    const person = await this.link.open(this.adopt(checkout)).catch((error) => {
      throw new Refusal(wordsFor(error));
    });
    // Of this machine's panes, the person is the operator. The room knows better, and checks each call.
    this.person = { ...(member.parse(person) as unknown as Member), kind: "operator" };
    await this.call("setOffers", this.offers);
    return this.person;
  }

  private adopt(checkout: string): string {
    const { checkouts } = this.membership;
    if (!checkouts.includes(checkout)) this.keep({ checkouts: [...checkouts, checkout] });
    return checkout;
  }

  private keep(change: Partial<Membership>): void {
    writeMembership(this.folder, { ...this.membership, ...change });
    this.membership = { ...this.membership, ...change };
  }

  async call(name: string, input?: unknown, key?: CallKey): Promise<unknown> {
    if (!Object.hasOwn(inputs, name))
      throw new Refusal("That works only on the machine that serves the room. Ask its operator.");
    const result = await this.link.call(name, input, key).catch((error: Error) => {
      if (error.message !== notOwnMember) throw error;
      // Its pane is about to close, and its waker has nobody left to tell.
      return name === "leave" || name === "exit" ? undefined : new Promise(() => {});
    });
    const checked = this.shapes[name as AllowedName]?.safeParse(result);
    if (checked?.error) throw new Refusal(`The room's answer to ${name} is not one that this machine accepts.`);
    return checked ? checked.data : result;
  }

  /** The answer, or what stands in for it as soon as the link is down. */
  async unlessDown(answer: Promise<unknown>, standIn?: unknown): Promise<unknown> {
    if (!(await this.link.outageBefore(answer))) return answer;
    answer.catch(console.error);
    return standIn;
  }

  /** So that `status` and the screen go on working during an outage. Whatever changes them later comes with an event. */
  private async lastKnown(name: "sticks" | "members"): Promise<unknown> {
    if (!this.link.outage) this.known[name] = await this.unlessDown(this.call(name), this.known[name]);
    return this.known[name];
  }

  /** Only the room can say who holds the stick, so without its word nothing is written. */
  private async claim(claim: Claim): Promise<unknown> {
    const outcome = this.link.outage ? undefined : await within(claimMsMax, this.call("claim", claim));
    if (outcome) return outcome;
    if (claim.paths.length === 0) return { mayWrite: true, turn: null };
    if (!this.putOff.has(claim.member)) {
      this.putOff.add(claim.member);
      const text = "The link to the room is back. Go on with the edit that was refused.";
      this.call("remind", { member: claim.member, text })
        .catch(console.error)
        .finally(() => this.putOff.delete(claim.member));
    }
    throw new Refusal("The link to the room is down. You are woken when it is back.");
  }

  /** Attached files come along, so that the agent finds them on its own disk. */
  private async handOver(request: HandOver): Promise<{ letters: Letter[]; remaining: number }> {
    if (this.link.outage) return { letters: [], remaining: 0 };
    const { letters, remaining } = (await this.call("handOver", request)) as { letters: Letter[]; remaining: number };
    const withFiles = async (letter: Letter): Promise<Letter> => {
      const fetched = letter.attachments?.map(async (file, place) => {
        const path = await this.download(letter.id, place, file.name).catch(() => "no path: it could not be fetched");
        return { ...file, path };
      });
      return fetched ? { ...letter, attachments: await Promise.all(fetched) } : letter;
    };
    return { letters: await Promise.all(letters.map(withFiles)), remaining };
  }

  private async download(message: number, place: number, name: string): Promise<string> {
    const folder = join(this.folder, "attachments");
    const path = join(folder, `${message}-${place}${/\.[a-z0-9]{1,10}$/i.exec(name)?.[0] ?? ""}`);
    await mkdir(folder, { recursive: true, mode: 0o700 });
    await writeFile(path, `${await this.call("attachment", { message, place })}`, { encoding: "base64", mode: 0o600 });
    return path;
  }

  private announce(events: readonly RoomEvent[]): void {
    for (const listener of this.eventListeners) {
      try {
        listener(events);
      } catch (error) {
        console.error(error);
      }
    }
  }
}
