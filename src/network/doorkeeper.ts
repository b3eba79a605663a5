// Finds out who is calling, and cuts the connections of those who may no longer.
import type { ServerResponse } from "node:http";
import type { MiddlewareHandler } from "hono";
import { deleteCookie, getCookie, setCookie } from "hono/cookie";
import type { Site } from "../agents/site.js";
import type { Holder } from "../room/guests/rules.js";
import { minuteMs } from "../shared/durations.js";
import { browserDaysMax, browsersMax, codeMinutesMax, requestsPerMemberMax } from "../shared/limits.js";
import { hashOf, newSecret } from "../shared/secrets.js";
import { Attempts } from "./attempts.js";
import type { Call, Env } from "./context.js";
import { HttpRefusal } from "./http-refusal.js";
import { Rights } from "./rights.js";

interface Visit {
  readonly hash: string;
  readonly holder: Holder;
  readonly response: ServerResponse;
  readonly over: AbortController;
}

/** A browser sends a host's cookies to all its ports, and each room has one. */
const cookieName = (c: Call): string => `agentmux-${new URL(c.var.door.origin).port || 0}`;

export class Doorkeeper {
  private readonly attempts = new Attempts();
  /** The hashes of tickets that were good when last shown. Others' failures at the same address do not stop them. */
  private readonly familiar = new Set<string>();
  private readonly visits = new Set<Visit>();
  private codes: { hash: string; member: number; endsAt: number }[] = [];

  constructor(private readonly site: Site) {
    site.room.listen((events) => {
      if (events.some(({ type }) => ["left", "access", "renamed"].includes(type))) this.recheck().catch(console.error);
    });
  }

  attempt<Found>(c: Call, hash: string, lookUp: () => Promise<Found | undefined>): Promise<Found | undefined> {
    return this.attempts.make(c.env.incoming.socket.remoteAddress ?? "", hash, lookUp);
  }

  async recognises(c: Call): Promise<boolean> {
    const ticket = this.ticketIn(c);
    return ticket !== undefined && (await this.holderOf(c, hashOf(ticket))) !== undefined;
  }

  readonly requireTicket: MiddlewareHandler<Env> = async (c, next) => {
    const { outgoing: response } = c.env;
    const ticket = this.ticketIn(c);
    const hash = hashOf(ticket ?? "");
    // A pane's ticket stands for a program of this machine, so it is worth nothing from elsewhere.
    const local = ticket && !c.var.door.pin ? this.site.tickets.holderOf(ticket) : undefined;
    const holder = ticket && !local ? await this.holderOf(c, hash) : undefined;
    const caller = local ?? (holder && { member: holder.member, remote: new Rights(holder.role) });
    if (!caller) {
      if (getCookie(c, cookieName(c)) && !c.req.header("authorization")) deleteCookie(c, cookieName(c));
      c.header("www-authenticate", "Bearer");
      const wayOut = "Send the header Authorization: Bearer TICKET, or open the address that agentmux web prints.";
      throw new HttpRefusal(401, `No valid ticket. ${wayOut}`);
    }
    if (response.closed) throw new HttpRefusal(400, "The caller has gone away.");
    const over = new AbortController();
    response.once("close", () => over.abort());
    if (holder) this.watch({ hash, holder, response, over });
    c.set("caller", caller);
    c.set("ticketHash", hash);
    c.set("signal", over.signal);
    await next();
  };

  /** For an address that signs one browser in, once. */
  issueCode(member: number): string {
    const code = newSecret();
    const own = this.codes.filter((each) => each.member === member).slice(1 - browsersMax);
    const others = this.codes.filter((each) => each.member !== member && each.endsAt > Date.now());
    this.codes = [...others, ...own, { hash: hashOf(code), member, endsAt: Date.now() + codeMinutesMax * minuteMs }];
    return code;
  }

  /** Resolves to whether the browser is signed in by it. */
  async redeemCode(c: Call, code: string): Promise<boolean> {
    const hash = hashOf(code);
    const found = this.codes.find((each) => each.hash === hash && each.endsAt > Date.now());
    this.codes = this.codes.filter((each) => each !== found);
    if (found) return this.signIn(c, found.member);
    await this.attempt(c, hash, async () => undefined);
    return false;
  }

  async signIn(c: Call, member: number): Promise<boolean> {
    const ticket = newSecret();
    if (!(await this.site.room.signIn({ member, hash: hashOf(ticket) }))) return false;
    this.familiar.add(hashOf(ticket));
    const secure = c.var.door.pin !== undefined;
    setCookie(c, cookieName(c), ticket, {
      httpOnly: true,
      sameSite: "Strict",
      secure,
      maxAge: browserDaysMax * 86_400,
    });
    return true;
  }

  /** The browser that makes this call, or else all of the member's. Resolves to how many. */
  async signOut(member: number, c?: Call): Promise<number> {
    if (c) deleteCookie(c, cookieName(c));
    else this.codes = this.codes.filter((each) => each.member !== member);
    const count = await this.site.room.signOut({ member, hash: c?.var.ticketHash ?? null });
    await this.recheck();
    return count;
  }

  private ticketIn(c: Call): string | undefined {
    const header = c.req.header("authorization");
    return header === undefined ? getCookie(c, cookieName(c)) : /^Bearer +(\S+)$/i.exec(header)?.[1];
  }

  private async holderOf(c: Call, hash: string): Promise<Holder | undefined> {
    const lookUp = async () => (await this.site.room.holdersOf([hash]))[0];
    const holder = await (this.familiar.has(hash) ? lookUp() : this.attempt(c, hash, lookUp));
    if (holder) this.familiar.add(hash);
    else this.familiar.delete(hash);
    return holder;
  }

  private watch(visit: Visit): void {
    const { id, name } = visit.holder.member;
    if ([...this.visits].filter(({ holder }) => holder.member.id === id).length >= requestsPerMemberMax)
      throw new HttpRefusal(429, `${name} has ${requestsPerMemberMax} requests open, the limit. End one first.`);
    this.visits.add(visit);
    visit.response.once("close", () => this.visits.delete(visit));
  }

  /** Whoever still has a ticket connects again, and is then judged by the new role. */
  private async recheck(): Promise<void> {
    const visits = [...this.visits];
    const holders = await this.site.room.holdersOf(visits.map(({ hash }) => hash));
    const outdated = visits.filter(({ holder: { role, member } }, at) => {
      return holders[at]?.role !== role || holders[at].member.name !== member.name;
    });
    // Streams and waits end at this. A call that is under way, such as the one that made the change, gets its answer.
    for (const { over, response } of outdated) {
      over.abort();
      if (!response.req.complete) response.destroy();
    }
  }
}
