// Who may call what.
import { expect, test } from "vitest";
import { commands } from "../../src/commands/table.js";
import { reads, writes } from "../../src/network/rights.js";
import { bearer, openRoom, visitor } from "./visitors.js";

const under = (family, verbs) => verbs.split(" ").map((verb) => `${family}/${verb}`);

const posts = (...paths) => paths.map((path) => ({ path, method: "post" }));
const linkVerbs = "open close exchange command";

/** The routes under /api that each role adds to those of the role before. */
const opened = {
  viewer: [
    ...["me", "stream", "panes", "panes/{pane}/screen", "attachments/{message}/{place}", "sign-out", "web"],
    ...["help", "command", "who", "people", "member/show", "member/revoke", "channels", "channel/read"],
    ...["history", "thread", "message", "deliveries", "search", "inbox", "ack", "events", "replay"],
    ...["tasks", "task/show", "boards", "reminders", "capabilities", "notes", "note/show"],
  ],
  member: [
    ...["say", "dm", "reply", "follow", "leave", "react", "edit", "delete", "deliveries/retry", "deliveries/cancel"],
    ...under("channel", "create join invite leave remove mute unmute topic rename archive reopen delete"),
    ...under("task", "add claim assign release done move edit comment propose vote"),
    ...["member/set", "member/bring", "remind", "reminder/cancel", "call", "note/set", "recap"],
    ...["stick/pass", "stick/decline", "turns", "diff", "runs", "runs/show", "runs/diff", "runs/progress"],
  ],
  admin: [
    ...["invite", "invites", "invite/revoke", "member/role", "member/assign"],
    ...under("note", "pin unpin delete"),
    ...under("capability", "add remove answer"),
  ],
  operator: [
    ...["rooms", "rooms/open", "status", "attention", "capture", "pane/share", "pane/unshare"],
    ...["stick/take", "stick/next", "interrupt", "wake", "pause", "resume", "runs/cancel", "runs/answer"],
    ...["grants", "grant/revoke", "workers", "worker/show", "worker/stop"],
  ],
};

test("every route is called as each role, with no ticket and with a revoked one", async () => {
  const { url, run, guest, browser, stranger } = await openRoom();
  const { paths } = (await (await browser()).call("/openapi.json")).json;
  const routes = Object.entries(paths)
    .filter(([path]) => path.startsWith("/api/"))
    .flatMap(([path, methods]) => Object.entries(methods).map(([method, about]) => ({ path, method, about })))
    .sort((a, b) => Number(a.path === "/api/sign-out") - Number(b.path === "/api/sign-out"));
  expect(routes.length).toBeGreaterThan(150);
  // The caller is checked before the input, and no command takes this one, so none runs.
  const statusOf = async (caller, { path, method }) => {
    const filled = path.replace(/\{\w+\}/g, "1");
    return (await (method === "get" ? caller.call(`${filled}?unknown=1`) : caller.call(filled, { unknown: 1 }))).status;
  };

  let expected = [];
  for (const [role, added] of Object.entries(opened)) {
    const caller = role === "operator" ? await browser() : await guest(`a-${role}`, { role });
    for (const route of posts(...under("/link", linkVerbs))) {
      const wanted = role === "member" || role === "admin" ? 400 : 403;
      expect(await statusOf(caller, route), `${role} ${route.path}`).toBe(wanted);
    }
    expect(await statusOf(caller, { path: "/hook", method: "post" })).toBe(404);
    const allowed = new Set();
    for (const route of routes) {
      const status = await statusOf(caller, route);
      expect([200, 400, 403, 404], `${role} ${route.method} ${route.path}`).toContain(status);
      if (status !== 403) allowed.add(route.path.slice("/api/".length));
      if (added.includes(route.path.slice("/api/".length))) expect(route.about["x-role"], route.path).toBe(role);
    }
    expected = [...expected, ...added];
    expect([...allowed].sort(), role).toEqual(expected.toSorted());
  }

  const { ticket } = await guest("gone", { role: "admin" });
  await run("member revoke", { member: "gone" });
  for (const route of [...routes, ...posts("/mcp", "/hook", ...under("/link", linkVerbs))]) {
    expect(await statusOf(stranger, route), route.path).toBe(401);
    expect([401, 429], route.path).toContain(await statusOf(visitor(url, bearer(ticket)), route));
  }
});

test("the rights name only commands and fields that exist", () => {
  const entries = [reads, writes].flatMap(Object.values).flatMap(Object.entries);
  const unknown = entries.flatMap(([name, fields]) => {
    const shape = commands.find((command) => command.name === name)?.input.shape;
    if (!shape) return name;
    return fields.split(" ").flatMap((field) => (!field || field in shape ? [] : `${name} ${field}`));
  });
  expect(unknown).toEqual([]);
});

test("no way in reaches a file or a program of the room's machine", async () => {
  const { world, url, run, guest, browser } = await openRoom();
  const secret = world.write("home/secret.txt", "hunter2");
  const admin = await guest("dana", { role: "admin" });
  for (const caller of [admin, await browser()]) {
    for (const [path, body] of [
      ["/api/say", { text: "look", attach: [secret] }],
      ["/api/command", { line: `say look --attach ${secret}` }],
      ["/api/command", { line: "type ada hello" }],
      ["/api/command", { line: "add --cmd true" }],
      ["/api/share", { address: "127.0.0.1" }],
    ])
      expect((await caller.call(path, body)).status, JSON.stringify(body)).toBe(403);
  }
  const { client, call } = await world.mcp({ AGENTMUX_URL: url, AGENTMUX_TICKET: admin.ticket });
  expect((await client.listTools()).tools.map(({ name }) => name)).not.toContain("stick_take");
  expect(await call("say", { text: "look", attach: [secret] })).toMatchObject({ isError: true });
  expect((await call("command", { line: "capture ada" })).text).toContain("needs the role operator");
  expect((await run("history")).messages).toEqual([]);
  expect(await call("say", { text: "hello" })).toMatchObject({ isError: false });
});

test("a pane's ticket has the rights over REST that it has in a shell", async () => {
  const { world, url, stranger } = await openRoom();
  const ada = visitor(url, bearer((await world.variablesOf("ada")).AGENTMUX_TICKET));
  expect(await ada.run("stick take")).toMatchObject({ state: "granted" });
  expect((await ada.call("/api/down", {})).status).toBe(403);
  expect((await ada.call("/api/invite", {})).status).toBe(403);
  // Nobody has asked for the page or an invite.
  for (const path of ["/", "/skill.md", "/openapi.json"]) expect((await stranger.call(path)).status).toBe(401);
});
