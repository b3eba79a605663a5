// What belongs to a joined machine: its person, the agents in its checkouts, those checkouts' turns, and what they read.
import { notOwnMember } from "../../shared/network/link-text.js";
import { Refusal } from "../../shared/refusal.js";
import { mayRead } from "../conversation/channels.js";
import { messageWithId } from "../conversation/messages.js";
import { roleOf } from "../guests/guests.js";
import { memberWithId } from "../members/members.js";
import type { Store } from "../storage/store.js";
import type { Message } from "../types.js";

export class Machine {
  constructor(
    readonly store: Store,
    readonly person: number,
    /** What its checkouts' paths begin with. The tables call it `host`. */
    readonly name: string,
  ) {}

  /** Of the person, and of the agents that have not left. It is not kept, since any call of a batch may change it. */
  get memberIds(): number[] {
    const sql = `SELECT m.id FROM members m JOIN checkouts c ON c.id = m.checkout
      WHERE presence != 'left' AND host = ? ORDER BY m.id`;
    return this.store.all<{ id: number }>(sql, this.name).map(({ id }) => id);
  }

  get agentIds(): number[] {
    return this.memberIds.filter((id) => id !== this.person);
  }

  mayRead(channel: number): boolean {
    return this.memberIds.some((member) => mayRead(this.store, member, channel));
  }

  /** This and the checks below return what they are given if it is the machine's own, and else refuse. */
  member(id: number): number {
    if (this.memberIds.includes(id)) return id;
    throw new Refusal(notOwnMember);
  }

  agent(id: number): number {
    if (id === this.person) throw new Refusal("That is for this machine's agents, and not for its person.");
    return this.member(id);
  }

  worker(id: number): number {
    if (memberWithId(this.store, this.agent(id)).coordinator) return id;
    throw new Refusal("Nothing waits for a report from you. To tell the others, use say.");
  }

  /** A member whose role lets it post. */
  author(id: number): number {
    if (roleOf(this.store, this.member(id)) !== "viewer") return id;
    throw new Refusal(`${memberWithId(this.store, id).name} is a viewer, and cannot post. Ask the operator.`);
  }

  checkout(id: number): number {
    if (this.store.get("SELECT 1 FROM checkouts WHERE id = ? AND host = ?", id, this.name)) return id;
    throw new Refusal("That checkout is on another machine. Run this there.");
  }

  turn(id: number): number {
    const sql = "SELECT 1 FROM turns t JOIN checkouts c ON c.id = checkout WHERE t.id = ? AND host = ?";
    if (this.store.get(sql, id, this.name)) return id;
    throw new Refusal(`There is no turn ${id} on this machine. Look its number up with turns.`);
  }

  channel(id: number): number {
    if (this.mayRead(id)) return id;
    throw new Refusal("There is no such channel, or nobody on this machine is in it.");
  }

  message(id: number): Message {
    const channel = this.store.get<{ channel: number }>("SELECT channel FROM messages WHERE id = ?", id)?.channel;
    if (channel && this.mayRead(channel)) return messageWithId(this.store, id);
    throw new Refusal(`There is no message ${id}. Look its number up with history.`);
  }

  /** A path of this machine as the room stores it. So no path that it sends can name another machine's checkout. */
  path(path: string): string {
    return `${this.name}:${path}`;
  }

  /** Those of the room's paths that are on this machine, as it knows them. */
  ownPaths(paths: readonly string[]): string[] {
    const prefix = this.path("");
    return paths.flatMap((path) => (path.startsWith(prefix) ? path.slice(prefix.length) : []));
  }

  own<Item extends { checkout: string }>(items: readonly Item[]): Item[] {
    return items.flatMap((item) => this.ownPaths([item.checkout]).map((checkout) => ({ ...item, checkout })));
  }
}
