// Signing a browser in, keeping other pages out, and what only the operator sees.
import { expect, test } from "vitest";
import { failedAttemptsMax } from "../../src/shared/limits.js";
import { until } from "../support/until.js";
import { bearer, cookieOf, openRoom, send, visitor } from "./visitors.js";

test("the address signs one browser in, with a cookie that no other page can use", async () => {
  const { world, url, run, browser, stranger } = await openRoom();
  const { url: address } = await world.json("web", "-r", "r");
  expect(address).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/\?code=[0-9a-f]{48}$/);
  expect((await send(address, { method: "HEAD" })).headers).not.toHaveProperty("set-cookie");
  const signedIn = await send(address);
  expect(signedIn).toMatchObject({ status: 303, headers: { location: "/" } });
  expect(signedIn.headers["set-cookie"][0]).toMatch(/; HttpOnly; SameSite=Strict/);
  expect((await send(address)).headers).not.toHaveProperty("set-cookie");

  const operator = visitor(url, cookieOf(signedIn));
  const { json, headers } = await operator.call("/api/me");
  expect(json).toMatchObject({ room: "r", name: "operator", role: "operator" });
  expect(headers["content-security-policy"]).toMatch(/^default-src 'none'; script-src 'self';.*frame-ancestors 'none'/);
  expect(headers["content-security-policy"]).not.toContain("unsafe");
  for (const foreign of [
    { origin: "https://other.example" },
    { origin: "null" },
    { origin: "http://127.0.0.1:1" },
    { host: "other.example" },
    { host: "other.example", origin: "http://other.example" },
    { "sec-fetch-site": "same-site" },
    { "sec-fetch-site": "cross-site", "sec-fetch-dest": "document" },
  ]) {
    expect((await operator.call("/api/say", { text: "hi" }, { headers: foreign })).status, foreign).toBe(403);
    expect((await operator.call("/api/history", undefined, { headers: foreign })).status, foreign).toBe(403);
  }
  const tunnel = { host: "localhost:9000", origin: "http://localhost:9000" };
  expect((await stranger.call("/skill.md", undefined, { headers: tunnel })).text).toContain("localhost:9000/join/");
  expect((await stranger.call("/..%2fruntime.json")).status).toBe(401);

  const other = await browser();
  const [ownStream, otherStream] = [await operator.stream(), await other.stream()];
  await operator.run("sign-out");
  await until(() => ownStream.isOver);
  expect([(await operator.call("/api/me")).status, (await other.call("/api/me")).status]).toEqual([401, 200]);
  expect(await run("web", { sign_out: true })).toEqual({ signedOut: 1 });
  await until(() => otherStream.isOver);
});

test("failed attempts are limited, and those who are in go on", async () => {
  const { url, run, guest, stranger } = await openRoom();
  const dana = await guest("dana");
  await dana.run("who");
  const statuses = async (count, call) => {
    const seen = new Set();
    for (let at = 0; at < count; at++) seen.add((await call(at)).status);
    return [...seen];
  };
  // Enough for two minutes' worth, should one end on the way.
  const many = 2 * failedAttemptsMax + 1;
  expect(await statuses(many, () => visitor(url, bearer("dead")).call("/api/who"))).toEqual([401, 429]);
  const { link } = await run("invite");
  expect((await send(link)).status).toBe(200);
  expect(await statuses(many, (at) => stranger.call(`/join/wrong${at}`, { name: "eve" }))).toEqual([401, 429]);
  await dana.run("who");
});

test("only the operator sees a pane, until they share it", async () => {
  const { run, guest, browser } = await openRoom();
  const [operator, dana] = [await browser(), await guest("dana", { role: "admin" })];
  const [own, news] = [await operator.stream("/api/panes/ada/screen"), await dana.stream()];
  const shows = ({ events }, text) =>
    until(() =>
      events
        .at(-1)
        ?.lines.flat()
        .find((span) => span.text === text),
    );
  await run("type", { pane: "ada", text: "\x1b[31m<b>red\r" });
  expect(await shows(own, "<b>red")).toEqual({ text: "<b>red", fg: 1 });
  expect((await dana.call("/api/panes")).json).toEqual({ panes: [] });
  expect((await dana.call("/api/panes/ada/screen")).status).toBe(404);

  await operator.run("pane share", { pane: "ada" });
  await until(() => news.named.panes.at(-1)?.panes[0]?.name === "ada");
  const watching = await dana.stream("/api/panes/ada/screen");
  await shows(watching, "<b>red");
  await run("pane unshare", { pane: "ada" });
  await until(() => watching.isOver);
  expect(watching.named.closed).toHaveLength(1);
  await run("type", { pane: "ada", text: "\x1b[32mlater\r" });
  await shows(own, "later");
});

test("the operator's other rooms are listed with their counts, and open with a code of their own", async () => {
  const { world, browser } = await openRoom();
  await world.run("up", "-r", "shop", "--detach", "--cmd", "agentmux say @operator done; cat");
  const operator = await browser();
  const shop = async () => (await operator.call("/api/rooms")).json.rooms.find(({ room }) => room === "shop");
  await until(async () => (await shop()).unread);
  expect(await shop()).toEqual({ room: "shop", isCurrent: false, unread: 1, mentions: 1 });
  const { url } = (await operator.call("/api/rooms/open", { room: "shop" })).json;
  const there = visitor(new URL(url).origin, cookieOf(await send(url)));
  expect((await there.call("/api/me")).json.room).toBe("shop");
  expect((await visitor(new URL(url).origin, operator.headers).call("/api/me")).status).toBe(401);
  for (const room of ["none", "../r", 7])
    expect([400, 409], room).toContain((await operator.call("/api/rooms/open", { room })).status);
});
