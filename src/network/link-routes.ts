// The routes of a joined machine. Its ticket is its person's, and nothing here trusts it further than that person.

import { Hono } from "hono";
import * as z from "zod";
import type { Caller } from "../agents/site.js";
import { commands } from "../commands/table.js";
import { count, id, inputs, isAllowed, path } from "../machines/inputs.js";
import type { AllowedName } from "../room/machines/allowed.js";
import type { CheckedCall } from "../room/machines/exchange.js";
import { CallRate } from "../server/call-rate.js";
import { dispatch } from "../server/dispatch.js";
import type { Server } from "../server/server.js";
import { nextEvent } from "../shared/flow/next-event.js";
import { idempotencyKeyMax, linkBeatMs, linkCallsMax, linkSilenceMsMax, requestBytesMax } from "../shared/limits.js";
import { mayNotJoin } from "../shared/network/link-text.js";
import { failureOf, Refusal } from "../shared/refusal.js";
import { oneLine, quoted } from "../shared/text.js";
import { linkVersion, version } from "../shared/version.js";
import type { Uploads } from "./attachments.js";
import type { Call, Env } from "./context.js";
import { HttpRefusal } from "./http-refusal.js";
import { guestName } from "./joining.js";
import { bodyUpTo, jsonAnswer, objectIn } from "./json.js";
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

/** The calls that post something, and so count against the member's rate. */
const posting: readonly AllowedName[] = [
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

  const checkedCall = ({ member }: Caller, { name, input, key }: z.output<typeof keyedCall>): CheckedCall => {
    try {
      if (!isAllowed(name)) throw new Refusal(`A joined machine cannot call ${quoted(name)}.`);
      if (posting.includes(name)) rate.count(member, performance.now());
      if (name === "say") {
        const saying = checked(inputs.say, name, input);
        for (const { base64 } of saying.files) uploads.count(member.id, Buffer.byteLength(base64, "base64"));
        return { name, input: saying, key };
      }
      if (name === "join") {
        const joining = checked(inputs.join, name, input);
        return { name, input: { ...joining, name: guestName(joining.name, team) } };
      }
      return { name, input: checked(inputs[name], name, input), key };
    } catch (error) {
      return { failure: failureOf(error) };
    }
  };

  return new Hono<Env>()
    .use(async (c, next) => {
      const role = c.var.caller.remote?.role;
      if (role !== "member" && role !== "admin") throw new HttpRefusal(403, mayNotJoin);
      await next();
    }, bodyUpTo(requestBytesMax))
    .post("/open", async (c) => {
      const { version: theirs, ...opening } = await bodyOf(c, bodies.open);
      if (theirs !== linkVersion)
        throw new Refusal(
          `The room runs agentmux ${version}, which cannot link with ${oneLine(theirs)}. Install the same.`,
        );
      const opened = await room.openLink({ ...opening, person: c.var.caller.member.id });
      heardFrom(c);
      return jsonAnswer(c, opened);
    })
    .post("/close", async (c) => {
      await room.closeLink({ ...(await bodyOf(c, bodies.close)), person: c.var.caller.member.id });
      return jsonAnswer(c, {});
    })
    .post("/exchange", async (c) => {
      const body = await bodyOf(c, bodies.exchange);
      const calls = body.calls.map((each) => checkedCall(c.var.caller, each));
      const request = { ...body, calls, person: c.var.caller.member.id };
      // Listening first, so that no event slips in between the look and the wait.
      const news = nextEvent(room, () => true, linkBeatMs, c.var.signal);
      let exchanged = await room.exchange(request);
      if (exchanged) heardFrom(c);
      if (exchanged?.last === body.after && calls.length === 0) {
        await news;
        if (!c.var.signal.aborted) exchanged = await room.exchange(request);
      }
      if (!exchanged) throw superseded();
      return jsonAnswer(c, exchanged);
    })
    .post("/command", async (c) => {
      const { name, input, ...speaker } = await bodyOf(c, bodies.command);
      const found = await room.machineMember({ ...speaker, person: c.var.caller.member.id });
      if (!found) throw superseded();
      const command = commands.find((each) => each.name === name);
      if (!command) throw new HttpRefusal(404, `The room has no command ${quoted(name)}.`);
      const caller = { member: found.member, remote: new Rights(found.role) };
      const context = { ...server.contextFor(caller, { signal: c.var.signal }), origin: c.var.door.origin };
      return jsonAnswer(c, { result: await dispatch(command, input, context) });
    });
}
