import type { HttpBindings } from "@hono/node-server";
import type { Context } from "hono";
import type { Caller } from "../agents/site.js";

/** The address by which a request came in, as its sender knows it. */
export interface Door {
  readonly origin: string;
  /** Of the certificate. Undefined on the loopback address. */
  readonly pin: string | undefined;
}

export interface Env {
  Bindings: HttpBindings;
  Variables: {
    door: Door;
    /** Set once the ticket is checked. */
    caller: Caller;
    ticketHash: string;
    /** Aborts when the request is over: answered, given up by its sender, or cut. */
    signal: AbortSignal;
  };
}

export type Call = Context<Env>;
