// Who gets in, and how much of anything.
import { chmodSync, statSync } from "node:fs";
import { join } from "node:path";
import pty from "node-pty";
import { expect, onTestFinished, test, vi } from "vitest";
import { CallRate } from "../../src/server/call-rate.js";
import { directLink } from "../../src/server/terminal-links.js";
import { callsPerMinuteMax, outsideMembersMax, terminalsMax } from "../../src/shared/limits.js";
import { ask, askRoom, connectToRoom } from "../../src/shared/socket/connection.js";
import { protocolVersion, receive, send } from "../../src/shared/socket/protocol.js";
import { World } from "../support/world.js";

/** A running room that this process can call. */
async function openRoom() {
  const world = new World();
  await world.run("up", "-r", "r", "--detach", "--cmd", "cat");
  vi.stubEnv("AGENTMUX_DATA_DIR", join(world.rooms, ".."));
  onTestFinished(() => vi.unstubAllEnvs());
  return world;
}

async function connect() {
  const socket = await connectToRoom("r");
  onTestFinished(() => socket.destroy());
  return socket;
}

async function attach(ticket?) {
  const socket = await connect();
  send(socket, { protocol: protocolVersion, ticket, attach: { cols: 80, rows: 24, env: {}, isReadOnly: false } });
  return new Promise((resolve) => receive(socket, resolve));
}

function asAnotherUser() {
  const uid = process.getuid() + 1;
  const getuid = vi.spyOn(process, "getuid").mockReturnValue(uid);
  onTestFinished(() => getuid.mockRestore());
}

test("a room's folder is closed to others, again after a chmod, and another user's room is refused", async () => {
  const world = await openRoom();
  const folder = join(world.rooms, "r");
  const modes = () => [join(world.rooms, ".."), folder].map((path) => statSync(path).mode & 0o777);
  expect(modes()).toEqual([0o700, 0o700]);
  chmodSync(folder, 0o777);
  await world.run("status", "-r", "r");
  expect(modes()).toEqual([0o700, 0o700]);
  asAnotherUser();
  await expect(askRoom("r", "status", {})).rejects.toThrow(`${folder} belongs to another user`);
});

test("the server opens only a terminal of its own user", () => {
  const terminal = pty.spawn("cat", [], {});
  onTestFinished(() => terminal.kill());
  const open = () =>
    directLink({ writable: true, write() {}, end() {} }, terminal.ptsName, { input() {}, drained() {} });
  open().close({});
  asAnotherUser();
  expect(open()).toBeUndefined();
});

test("an outside member cannot attach, and outside members and terminals have limits", async () => {
  await openRoom();
  const enlist = async () => ask(await connect(), "r", "enlist", {});
  const { ticket } = await enlist();
  expect((await attach(ticket)).failure.message).toMatch(/^Only the operator may run attach/);

  for (let count = 0; count < terminalsMax; count++) expect(await attach()).toHaveProperty("attached");
  expect((await attach()).failure.message).toContain(`${terminalsMax} terminals are attached`);
  for (let count = 1; count < outsideMembersMax; count++) await enlist();
  await expect(enlist()).rejects.toThrow(`${outsideMembersMax} outside members, the limit`);
});

test("a member in a loop is stopped until the minute is over, and nobody else is", () => {
  const rate = new CallRate();
  const [ada, bob] = ["ada", "bob"].map((name, id) => ({ id, name }));
  for (let count = 0; count < callsPerMinuteMax; count++) rate.count(ada, 0);
  expect(() => rate.count(ada, 45_000)).toThrow("Go on in 15 s");
  expect(() => rate.count(bob, 45_000)).not.toThrow();
  expect(() => rate.count(ada, 60_000)).not.toThrow();
});
