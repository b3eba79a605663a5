import { X509Certificate } from "node:crypto";
import { once } from "node:events";
import { statSync } from "node:fs";
import { join } from "node:path";
import { connect } from "node:tls";
import { generate } from "selfsigned";
import { expect, test } from "vitest";
import { parseInvite, pinOf } from "../../src/shared/network/invite-link.js";
import { until } from "../support/until.js";
import { bearer, openRoom, send, visitor } from "./visitors.js";

/** The certificate that is shown at an address, whoever signed it. */
async function certificateAt(url) {
  const socket = connect({ host: "127.0.0.1", port: Number(new URL(url).port), rejectUnauthorized: false });
  await once(socket, "secureConnect");
  const certificate = new X509Certificate(socket.getPeerCertificate().raw);
  socket.destroy();
  return certificate;
}

test("a shared room speaks only TLS, with the key that its invites pin, until it is told to stop", async () => {
  const { world, run, stranger } = await openRoom();
  expect(await run("share")).toMatchObject({ url: null });
  const { url, pin } = await run("share", { address: "127.0.0.1" });
  const certificate = await certificateAt(url);
  const { link } = await run("invite");
  expect(parseInvite(link)).toMatchObject({ origin: url, pin: pinOf(certificate) });
  expect(statSync(join(world.rooms, "r/tls.pem")).mode & 0o777).toBe(0o600);
  await expect(send(`${url.replace("https", "http")}/skill.md`)).rejects.toThrow();

  const trusting = { ca: certificate.toString() };
  const joined = await send(link, { ...trusting, body: { name: "dana", person: true } });
  const dana = visitor(url, bearer(joined.json.ticket), trusting);
  await dana.run("say", { text: "hello" });
  const local = visitor(url, bearer((await world.variablesOf("ada")).AGENTMUX_TICKET), trusting);
  expect((await local.call("/api/who")).status).toBe(401);
  const signedIn = await send((await run("web", { shared: true })).url, trusting);
  expect(signedIn.headers["set-cookie"][0]).toContain("; Secure");

  await world.run("down", "-r", "r");
  // A browser calls as soon as the port is open, which is before the room is, and it has no time limit.
  const isBack = until(() => stranger.call("/skill.md").catch(() => false));
  await world.run("up", "-r", "r", "--detach", "--cmd", "cat");
  expect((await isBack).status).toBe(200);
  const stream = await dana.stream("/api/stream?after=0");
  await until(() => stream.events.some(({ text }) => text?.includes(`shared again at ${url}`)));

  await run("share", { off: true });
  await until(() => stream.isOver);
  await expect(dana.call("/api/who")).rejects.toThrow("ECONNREFUSED");
  const renamed = await run("share", { address: "127.0.0.1", name: "localhost" });
  const renewed = await certificateAt(renamed.url);
  expect([renewed.checkHost("localhost"), pinOf(renewed)]).toEqual(["localhost", pin]);
});

test("a user's own certificate is served, and a wish that fails leaves the sharing as it was", async () => {
  const { world, url: local, run } = await openRoom();
  const [own, other] = [await generate(undefined, { keyType: "ec" }), await generate(undefined, { keyType: "ec" })];
  const [cert, key] = [world.write("cert.pem", own.cert), world.write("key.pem", own.private)];
  const { url, pin } = await run("share", { address: "127.0.0.1", cert, key });
  expect(pin).toBe(pinOf(new X509Certificate(own.cert)));
  for (const [wish, cause] of [
    [{ cert }, "both --cert and --key"],
    [{ cert, key: world.write("other.pem", other.private) }, "cannot be used"],
    [{ cert: `${cert}.missing`, key }, "no such file"],
    [{ address: new URL(local).host }, "has that port"],
    [{ address: "127.0.0.1:70000" }, "no port"],
    [{ address: "0.0.0.0" }, "--name"],
    [{ name: "a b" }, "no address or host name"],
  ]) {
    await expect(run("share", { address: "127.0.0.1", ...wish })).rejects.toThrow(cause);
    expect(pinOf(await certificateAt(url))).toBe(pin);
  }
});

test("the screen says what is shared, and the console copies a link that it has to wrap", async () => {
  const { world, run } = await openRoom();
  const terminal = await world.open(["attach", "-r", "r"]);
  await run("share", { address: "127.0.0.1" });
  await run("pane share", { pane: "ada" });
  await terminal.shows(/ada +shared/, /shared .*help/);
  await run("focus", { pane: "console" });
  terminal.type("/web\r");
  await terminal.shows("?code=");
  await run("focus", { pane: "ada" });
  await run("paste");
  const address = await until(
    async () => /^http:\S+code=\w{48}/.exec((await run("capture", { pane: "ada", history: true })).text)?.[0],
  );
  expect((await send(address)).status).toBe(303);
});

test("a link that is cut short or has no TLS is no invite", () => {
  const path = `/join/${"a".repeat(48)}`;
  for (const link of ["", `https://room.example${path}`, `http://room.example${path}#${"b".repeat(43)}`])
    expect(() => parseInvite(link), link).toThrow("whole link");
});
