// Finds out who is calling, and signs browsers in and out.

import type { MiddlewareHandler } from "hono";
import { deleteCookie, getCookie, setCookie } from "hono/cookie";
import type { Site } from "../agents/site.js";
import type { Holder } from "../room/guests/rules.js";
import { browserDaysMax } from "../shared/limits.js";
import { hashOf, newSecret } from "../shared/secrets.js";
import { Attempts } from "./attempts.js";
import type { Call, Env } from "./context.js";
import { HttpRefusal } from "./http-refusal.js";
import { Rights } from "./rights.js";
import { SignInCodes } from "./sign-in-codes.js";
import { Visits } from "./visits.js";

/** A browser sends a host's cookies to all its ports, and each room has one. */
const cookieName = (c: Call): string => `agentmux-${new URL(c.var.door.origin).port || 0}`;

export class Doorkeeper {
  private readonly attempts = new Attempts();
  /** The hashes of tickets that were good when last shown. Others' failures at the same address do not stop them. */
  private readonly familiar = new Set<string>();
  private readonly visits: Visits;
  readonly codes = new SignInCodes();

  constructor(private readonly site: Site) {
    this.visits = new Visits(site.room);
  }

  /** Looks a secret up, unless its address has tried too many wrong ones. */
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
    if (holder) this.visits.add({ hash, holder, response, over });
    c.set("caller", caller);
    c.set("ticketHash", hash);
    c.set("signal", over.signal);
    await next();
  };

  /** Resolves to whether the browser is signed in by it. */
  async redeemCode(c: Call, code: string): Promise<boolean> {
    const hash = hashOf(code);
    const member = this.codes.useUp(hash);
    if (member !== undefined) return this.signIn(c, member);
    // It counts as a failed attempt.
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

  /** Signs out the browser that makes this call, or else all of the member's. Resolves to how many. */
  async signOut(member: number, c?: Call): Promise<number> {
    if (c) deleteCookie(c, cookieName(c));
    else this.codes.withdraw(member);
    const count = await this.site.room.signOut({ member, hash: c?.var.ticketHash ?? null });
    await this.visits.recheck();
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
}
