// The limits on sign-in codes and connections, without a room.
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { limitConnections } from "../../src/network/connections.js";
import { SignInCodes } from "../../src/network/sign-in-codes.js";
import { minuteMs } from "../../src/shared/durations.js";
import { browsersMax, codeMinutesMax } from "../../src/shared/limits.js";
import { hashOf } from "../../src/shared/secrets.js";
import { until } from "../support/until.js";

test("a sign-in code works once and for its minutes, and a member's newer codes push out only their own", () => {
  let now = 0;
  const codes = new SignInCodes(() => now);
  const issue = (member) => hashOf(codes.issue(member));
  const [used, late, pushedOut] = [issue(1), issue(1), issue(2)];
  const [oldestKept] = Array.from({ length: browsersMax }, () => issue(2));
  now = codeMinutesMax * minuteMs - 1;
  expect([used, used, pushedOut, oldestKept].map((hash) => codes.useUp(hash))).toEqual([1, undefined, undefined, 2]);
  now += 1;
  expect(codes.useUp(late)).toBeUndefined();
});

test("connections beyond an address's share or the total are closed, until others end", async () => {
  const server = createServer();
  const endAll = limitConnections(server, 3, 2);
  server.on("connection", (socket) => socket.destroyed || socket.write("in"));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    endAll();
    server.close();
  });
  const getsIn = (localAddress) =>
    new Promise((resolve) => {
      const socket = connect({ host: "127.0.0.1", port: server.address().port, localAddress }).on("error", () => {});
      socket.on("data", () => resolve(true)).on("close", () => resolve(false));
    });
  const outcomes = [];
  for (const last of [1, 1, 1, 2, 2]) outcomes.push(await getsIn(`127.0.0.${last}`));
  expect(outcomes).toEqual([true, true, false, true, false]);
  endAll();
  await until(() => getsIn("127.0.0.1"));
});
