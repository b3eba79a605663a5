// The room as a joined machine has it. It stands where the room's thread stands on the machine that serves the room.
import type { Command, ServerContext } from "../commands/command.js";
import type { RuleName } from "../room/rules.js";
import { type Connection, lockRoom } from "../room/storage/database.js";
import type { CallKey } from "../room/storage/idempotency.js";
import type { Member } from "../room/types.js";
import type { Offer } from "../room/workers/types.js";
import type { Server } from "../server/server.js";
import { notOwnMember } from "../shared/network/link-text.js";
import { Moot, Refusal } from "../shared/refusal.js";
import { RoomEnd } from "../shared/room-end.js";
import type { RoomStatus } from "../shared/socket/status.js";
import { answerShapes, member } from "./answers.js";
import { follow } from "./following.js";
import { forward } from "./forwarding.js";
import { isAllowed } from "./inputs.js";
import { Link } from "./link.js";
import { type Membership, readMembership, writeMembership } from "./membership.js";
import { ownRules } from "./own-rules.js";

export class FarRoom extends RoomEnd {
  readonly link: Link;
  membership: Membership;
  person!: Member;
  private lock: Connection | undefined;
  private readonly ownRules = ownRules(this);
  private readonly shapes = answerShapes((checkout) => this.membership.checkouts.includes(checkout));

  constructor(readonly folder: string) {
    super();
    this.membership = readMembership(folder);
    this.link = new Link(this.membership).on("events", (events) => this.announce(events));
  }

  get status(): RoomStatus["joined"] {
    return { url: this.membership.origin, name: this.person.name, problem: this.link.outage?.message ?? null };
  }

  async start(): Promise<boolean> {
    this.lock = lockRoom(this.folder);
    return this.lock !== undefined;
  }

  async open(checkout: string): Promise<Member> {
    const person = await this.link.open(this.adopt(checkout));
    // Of this machine's panes, the person is the operator. The room knows better, and checks each call.
    this.person = { ...(member.parse(person) as unknown as Member), kind: "operator" };
    await this.call("setOffers", this.membership.offers);
    return this.person;
  }

  serve(server: Server): void {
    follow(server, this.link);
  }

  async close(): Promise<void> {
    this.eventListeners.clear();
    await this.link.close();
    this.lock?.close();
  }

  forward(command: Command, input: unknown, context: ServerContext): Promise<{ result: unknown } | undefined> {
    return forward(this.link, command, input, context);
  }

  /** They hold at once, even if the room hears of them only after an outage. */
  async setOffers(offers: readonly Offer[]): Promise<void> {
    this.keep({ offers });
    await this.link.unlessDown(this.call("setOffers", offers));
  }

  /** From now on the room's answers may name this checkout. */
  adopt(checkout: string): string {
    const { checkouts } = this.membership;
    if (!checkouts.includes(checkout)) this.keep({ checkouts: [...checkouts, checkout] });
    return checkout;
  }

  keep(change: Partial<Membership>): void {
    writeMembership(this.folder, { ...this.membership, ...change });
    this.membership = { ...this.membership, ...change };
  }

  /** Sends a call to the room, and checks the answer. */
  async call(name: string, input?: unknown, key?: CallKey): Promise<unknown> {
    if (!isAllowed(name)) throw new Refusal("That works only on the machine that serves the room. Ask its operator.");
    const result = await this.link.call(name, input, key).catch((error: Error) => {
      throw error.message === notOwnMember ? new Moot(notOwnMember) : error;
    });
    const checked = this.shapes[name]?.safeParse(result);
    if (checked?.error) throw new Refusal(`The room's answer to ${name} is not one that this machine accepts.`);
    return checked ? checked.data : result;
  }

  protected async callRule(name: RuleName, input: unknown, key: CallKey | undefined): Promise<unknown> {
    const own = this.ownRules[name];
    return own ? own(input as never, key) : this.call(name, input, key);
  }
}
