// A joined machine's end of the link, against a room that answers as the test says.
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import { Recapper } from "../../src/agents/recapper.js";
import { FarRoom } from "../../src/machines/far-room.js";
import { writeMembership } from "../../src/machines/membership.js";
import { linkCallsMax } from "../../src/shared/limits.js";
import { notOwnMember } from "../../src/shared/network/link-text.js";
import { until } from "../support/until.js";

/** The room answers each call with its input, or with `failure`. Any `status` but 200 is its whole answer. */
async function linked() {
  const script = { status: 200, failure: undefined, batches: [] };
  const server = createServer(async (request, response) => {
    const { calls } = await json(request);
    const { status, failure } = script;
    if (status !== 200) return response.writeHead(status).end('{"error": "Not now."}');
    if (!calls) return response.end('{"person": {"id": 2, "name": "ann"}, "last": 0}');
    if (calls.length === 0) return;
    script.batches.push(calls);
    const answers = calls.map(({ input }) => (failure ? { failure } : { result: input }));
    response.end(JSON.stringify({ answers, events: [], last: 0 }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const folder = mkdtempSync(join(tmpdir(), "agentmux-link-"));
  const origin = `http://127.0.0.1:${server.address().port}`;
  writeMembership(folder, { origin, ticket: "t", invite: "i", checkouts: [], worktrees: [], offers: [] });
  const far = new FarRoom(folder);
  onTestFinished(async () => {
    await far.close();
    server.close().closeAllConnections();
    rmSync(folder, { recursive: true });
  });
  await far.room.open("/repo");
  script.batches = [];
  /** Resolves once the machine knows of the outage. */
  const goDown = async () => {
    script.status = 503;
    const waiting = far.room.warn("waiting");
    await until(() => far.link.outage);
    return { waiting };
  };
  return { room: far.room, script, goDown };
}

const edit = { member: 3, paths: ["/repo/a"], queues: true };

test("calls wait through an outage, and then go in order, in batches of a limited size", async () => {
  const { room, script, goDown } = await linked();
  const { waiting } = await goDown();
  const texts = Array.from({ length: linkCallsMax + 1 }, (_, at) => `${at}`);
  const answers = Promise.all([waiting, ...texts.map((text) => room.warn(text))]);
  script.status = 200;
  expect(await answers).toEqual(["waiting", ...texts]);
  expect(script.batches.map(({ length }) => length)).toEqual([1, linkCallsMax, 1]);
});

test("no hook waits for the end of an outage", async () => {
  const { room, script, goDown } = await linked();
  const { waiting } = await goDown();
  vi.spyOn(console, "error").mockReturnValueOnce();
  expect(await new Recapper(room, 3, undefined).before("text", 1000, new AbortController().signal)).toBe("text");
  expect(await room.rest(3)).toEqual([]);
  await expect(room.claim(edit)).rejects.toThrow("You are woken when it is back");
  script.status = 200;
  await Promise.all([waiting, room.warn("last")]);
  expect(script.batches.flat().map(({ name }) => name)).toEqual(["warn", "rest", "remind", "warn"]);
});

test("a revoked ticket refuses the calls that wait and all later ones, and promises no wake", async () => {
  const { room, script, goDown } = await linked();
  const { waiting } = await goDown();
  script.status = 401;
  await expect(waiting).rejects.toThrow("ticket was revoked");
  await expect(room.unfinishedTurns()).rejects.toThrow("ticket was revoked");
  await expect(room.claim(edit)).rejects.toThrow("ticket was revoked");
  expect(await room.claim({ ...edit, paths: [] })).toMatchObject({ mayWrite: true });
});

test("a server that is ending waits for no outage", async () => {
  const { room, goDown } = await linked();
  const { waiting } = await goDown();
  await Promise.all([waiting, room.vacate()].map((call) => expect(call).rejects.toThrow("Not now")));
});

test("a call that crosses with its member's removal is refused, and so holds up no queue", async () => {
  const { room, script } = await linked();
  script.failure = { kind: "refused", message: notOwnMember };
  await expect(room.flag({ turn: 1, holder: 3, paths: [], during: [] })).rejects.toThrow("was removed");
  await room.leave(3);
});
