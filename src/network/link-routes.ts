// The routes of a joined machine. Its ticket is its person's, and nothing here trusts it further than that person.

import { Hono } from "hono";
import * as z from "zod";
import { commands } from "../commands/table.js";
import { count, id, inputs, path } from "../machines/inputs.js";
import type { AllowedName } from "../room/machines/allowed.js";
import type { CheckedCall } from "../room/machines/exchange.js";
import { CallRate } from "../server/call-rate.js";
import { dispatch } from "../server/dispatch.js";
import type { Server } from "../server/server.js";
import { nextEvent } from "../shared/flow/next-event.js";
import { idempotencyKeyMax, linkBeatMs, linkCallsMax, linkSilenceMsMax, requestBytesMax } from "../shared/limits.js";
import { failureOf, Refusal } from "../shared/refusal.js";
import { oneLine, quoted } from "../shared/text.js";
import { version } from "../shared/version.js";
import type { Uploads } from "./attachments.js";
import { bodyUpTo, objectIn } from "./command-routes.js";
import type { Call, Env } from "./context.js";
import { HttpRefusal } from "./http-refusal.js";
import { guestName } from "./joining.js";
import { wireJson } from "./json.js";
import { Rights } from "./rights.js";

const session = z.uuid();
const call = z.strictObject({ name: z.string(), input: z.unknown().optional() });
const keyPart = z.string().max(idempotencyKeyMax);
const keyedCall = call.extend({
  key: z.strictObject({ member: id, key: keyPart, step: keyPart, fingerprint: keyPart }).optional(),
});
const bodies = {
  open: z.object({ session, checkout: path, version: z.string() }),
  close: z.strictObject({ session }),
  exchange: z.strictObject({ session, after: count, batch: count, calls: z.array(keyedCall).max(linkCallsMax) }),
  command: call.extend({ session, member: id }),
};

/** Those that put something before others' eyes. */
const posting: readonly string[] = [
  "say",
  "postAnswer",
  "pass",
  "remind",
  "warn",
  "flag",
  "join",
  "review",
  "reportAsWorker",
  "setOffers",
];

function checked<Schema extends z.ZodType>(schema: Schema, what: string, value: unknown): z.output<Schema> {
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  const { path, message } = error.issues[0]!;
  throw new Refusal(oneLine(`${[what, ...path].join(" ")}: ${message}`, 300), true);
}

async function bodyOf<Schema extends z.ZodType>(c: Call, schema: Schema): Promise<z.output<Schema>> {
  return checked(schema, c.req.path, objectIn(await c.req.text()));
}

const answer = (c: Call, value: unknown): Response =>
  c.body(wireJson(value), 200, { "content-type": "application/json" });

const superseded = (): HttpRefusal => new HttpRefusal(410, "Another server has joined with this machine's ticket.");

export function linkRoutes(server: Server, uploads: Uploads): Hono<Env> {
  const { team } = server;
  const { room } = team.site;
  const silences = new Map<number, NodeJS.Timeout>();
  const rate = new CallRate();

  const heardFrom = (c: Call): void => {
    const { member } = c.var.caller;
    server.work.attendance.sawRequest(member, c.var.signal);
    clearTimeout(silences.get(member.id));
    silences.set(member.id, setTimeout(() => room.loseLink(member.id).catch(console.error), linkSilenceMsMax).unref());
  };

  const checkedCall = (c: Call, { name, input, key }: z.output<typeof keyedCall>): CheckedCall => {
    try {
      if (!Object.hasOwn(inputs, name)) throw new Refusal(`A joined machine cannot call ${quoted(name)}.`);
      if (posting.includes(name)) rate.count(c.var.caller.member, performance.now());
      for (const { base64 } of name === "say" ? checked(inputs.say, name, input).files : [])
        uploads.count(c.var.caller.member.id, Buffer.byteLength(base64, "base64"));
      if (name !== "join")
        return { name: name as AllowedName, input: checked(inputs[name as AllowedName], name, input), key };
      const joining = checked(inputs.join, name, input);
      return { name, input: { ...joining, name: guestName(joining.name, team) } };
    } catch (error) {
      return { failure: failureOf(error) };
    }
  };

  return new Hono<Env>()
    .use(async (c, next) => {
      const role = c.var.caller.remote?.role;
      if (role !== "member" && role !== "admin")
        throw new HttpRefusal(403, "Only a teammate with the role member or admin can host agents. Ask the operator.");
      await next();
    }, bodyUpTo(requestBytesMax))
    .post("/open", async (c) => {
      const { version: theirs, ...opening } = await bodyOf(c, bodies.open);
      if (theirs !== version)
        throw new Refusal(`The room runs agentmux ${version}, and this machine ${oneLine(theirs)}. Install the same.`);
      const opened = await room.openLink({ ...opening, person: c.var.caller.member.id });
      heardFrom(c);
      return answer(c, opened);
    })
    .post("/close", async (c) => {
      await room.closeLink({ ...(await bodyOf(c, bodies.close)), person: c.var.caller.member.id });
      return answer(c, {});
    })
    .post("/exchange", async (c) => {
      const body = await bodyOf(c, bodies.exchange);
      const calls = body.calls.map((each) => checkedCall(c, each));
      const request = { ...body, calls, person: c.var.caller.member.id };
      // Listening first, so that no event slips in between the look and the wait.
      const isOver = new AbortController();
      const news = nextEvent(room, () => true, linkBeatMs, AbortSignal.any([c.var.signal, isOver.signal]));
      try {
        let exchanged = await room.exchange(request);
        if (exchanged) heardFrom(c);
        if (exchanged?.last === body.after && calls.length === 0) {
          await news;
          if (!c.var.signal.aborted) exchanged = await room.exchange(request);
        }
        if (!exchanged) throw superseded();
        return answer(c, exchanged);
      } finally {
        isOver.abort();
      }
    })
    .post("/command", async (c) => {
      const { name, input, ...speaker } = await bodyOf(c, bodies.command);
      const hosted = await room.hostedMember({ ...speaker, person: c.var.caller.member.id });
      if (!hosted) throw superseded();
      const command = commands.find((each) => each.name === name);
      if (!command) throw new HttpRefusal(404, `The room has no command ${quoted(name)}.`);
      const caller = { member: hosted.member, remote: new Rights(hosted.role) };
      const context = { ...server.contextFor(caller, { signal: c.var.signal }), origin: c.var.door.origin };
      return answer(c, { result: await dispatch(command, input, context) });
    });
}
