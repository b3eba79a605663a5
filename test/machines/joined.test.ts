// A joined machine and its room, as two worlds on one loopback, with a relay between them that a test can break.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { addStandIn, crash, expectRefusal } from "../end-to-end/helpers.js";
import { privateSshd } from "../support/sshd.js";
import { until } from "../support/until.js";
import { World } from "../support/world.js";

/**
 * While `isCut` it drops every connection. `loseAnswerTo` drops one, once the room has answered that text. `lagMs`
 * delays what the room sends.
 */
async function relayTo(target: Parameters<typeof connect>[0]) {
  const sockets = new Set();
  const relay = {
    port: 0,
    isCut: false,
    loseAnswerTo: undefined,
    lagMs: 0,
    cut() {
      relay.isCut = true;
      for (const socket of sockets) socket.destroy();
    },
  };
  const server = createServer((from) => {
    if (relay.isCut) return void from.destroy();
    const to = connect(target);
    let isDoomed = false;
    from.on("data", (bytes) => {
      if (relay.loseAnswerTo && bytes.includes(relay.loseAnswerTo)) [isDoomed, relay.loseAnswerTo] = [true, undefined];
      to.write(bytes);
    });
    const lagging = (action) => (relay.lagMs ? setTimeout(action, relay.lagMs) : action());
    to.on("data", (bytes) => (isDoomed ? from.destroy() : lagging(() => from.write(bytes))));
    sockets.add(from.on("error", () => {}).on("close", () => to.destroy()));
    sockets.add(to.on("error", () => {}).on("close", () => lagging(() => from.end())));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  relay.port = server.address().port;
  onTestFinished(() => {
    relay.cut();
    server.close();
  });
  return relay;
}

async function roomAndInvite(role = "member") {
  const home = new World();
  addStandIn(home);
  await home.run("up", "standin", "--detach");
  const link = new URL((await home.json("invite", "--role", role)).link);
  const port = Number(link.port);
  const through = async (target = { host: "127.0.0.1", port }) => {
    const relay = await relayTo(target);
    link.port = `${relay.port}`;
    // Made last, so that it goes down first.
    const away = new World();
    addStandIn(away);
    return { home, away, relay, link: link.href };
  };
  return { home, port, through };
}

async function joined(...more) {
  const both = await (await roomAndInvite()).through();
  await both.away.run("join", both.link, "standin", ...more, "--name", "ann", "--detach");
  return both;
}

const problemOf = async (world) => (await world.json("status")).joined.problem;
const textsIn = async (world) =>
  (await world.json("history")).messages.map(({ from, text }) => `${from}: ${text}`).reverse();

test("a hosted agent is woken, its person is a teammate, and files and commands cross as they should", async () => {
  const { home, away, link } = await joined();
  const files = ["plan", "list"].flatMap((name) => ["--attach", home.write(`repo/${name}.txt`, `the ${name}`)]);
  await home.run("say", "@standin-ann read this", ...files);
  const mail = await until(() => away.read("home/standin-ann.mail"));
  for (const name of ["plan", "list"]) {
    const [, path] = new RegExp(`${name}.txt is at (\\S+)</attachment>`).exec(mail);
    expect([path.startsWith(away.home), readFileSync(path, "utf8")]).toEqual([true, `the ${name}`]);
  }
  expect(await away.run("history")).toContain("+ plan.txt (8 B)\n");

  await away.run("say", "@standin from afar", "--attach", away.write("repo/notes.txt", "the notes"));
  const theirs = await until(
    () => home.read("home/standin.mail").includes("from afar") && home.read("home/standin.mail"),
  );
  expect(theirs).toMatch(/from="ann" role="(?!operator)/);
  expect(readFileSync(/notes.txt is at (\S+)<\/attachment>/.exec(theirs)[1], "utf8")).toBe("the notes");

  await away.run("task", "add", "Port it");
  expect((await home.json("tasks")).tasks).toMatchObject([{ title: "Port it", creator: "ann" }]);
  const { you, members } = await away.json("who");
  expect([you, members.filter(({ state }) => state).map(({ name }) => name)]).toEqual([
    "ann",
    ["standin", "standin-ann"],
  ]);
  expect((await home.json("people")).people).toMatchObject([{ name: "ann" }, { name: "standin-ann", owner: "ann" }]);
  await expectRefusal(away, ["export"], 1, /is kept on the machine that serves it/);
  await expectRefusal(away, ["invite"], 1, /needs the role admin/);
  await expectRefusal(away, ["member", "remove", "standin"], 1, /only on the machine that serves the room/);
  await expectRefusal(away, ["add", "standin:standin"], 1, /"standin" is taken/);
  await expectRefusal(away, ["share", "127.0.0.1"], 1, /only on the machine that serves/);
  expect(new URL((await away.json("web")).url).port).toBe(new URL(link).port);

  const screen = await away.open(["attach"], { cols: 160, rows: 40 });
  await screen.shows("read this", "from afar");
  screen.type("typed in the console\r");
  await until(async () => (await textsIn(home)).includes("ann: typed in the console"));
  screen.type("/board\r");
  await screen.shows("Board ", "Port it");
  await away.run("down");
  expect((await home.json("who")).members.map(({ name }) => name)).toEqual(["operator", "standin", "ann"]);
});

test("the checkout has its own stick, which outlasts the room's server, and its turns are snapshotted there", async () => {
  const { home, away, link } = await (await roomAndInvite()).through();
  await away.run("join", link, "--cmd", away.member("one"), "--cmd", away.member("two"), "--name", "ann", "--detach");
  const [one, two] = await Promise.all(["one", "two"].map(async (name) => away.mcp(await away.variablesOf(name))));
  await home.run("stick", "take");
  expect((await one.call("stick_take")).text).toContain("granted");
  expect((await two.call("stick_take")).text).toContain("queued");
  away.write("repo/a.txt", "made there\n");

  await crash(home);
  await until(() => problemOf(away));
  await home.run("up", "--detach");
  await until(async () => (await problemOf(away)) === null);
  expect((await home.json("status")).sticks[1]).toMatchObject({
    checkout: `ann:${away.repo}`,
    holder: "one-ann",
    queue: ["two-ann"],
  });
  await one.call("stick_pass", { status: "Made a.txt.", next_action: "Check it." });
  expect((await two.call("inbox")).text).toContain("a.txt");
  const { turn } = (await home.json("turns")).turns.find(({ holder }) => holder === "one-ann");
  expect(await away.run("diff", `${turn}`)).toContain("+made there");
  await expectRefusal(home, ["diff", `${turn}`], 1, /is on ann.s machine/);
  await expectRefusal(home, ["undo", `${turn}`, "--yes"], 1, /is on ann.s machine/);
  await away.run("undo", `${turn}`, "--yes");
  expect(away.read("repo/a.txt")).toBe("");
  expect((await one.call("inbox")).text).toContain(`ann undid your turn ${turn}`);
  expect((await away.json("status")).sticks).toMatchObject([{ holder: "two-ann" }]);
  await home.run("member", "remove", "one-ann");
  await until(async () => (await away.json("status")).panes.length === 1);
  await expectRefusal(away, ["diff", "1"], 1, /no turn 1 on this machine/);
});

test("a message whose answer is lost is posted once, and those of an outage arrive afterwards in order", async () => {
  const { home, away, relay, link } = await joined();
  relay.loseAnswerTo = "only once";
  await away.run("say", "only once");
  expect(relay.loseAnswerTo).toBeUndefined();
  for (const _ of [1, 2]) await away.run("say", "keyed", "--idempotency-key", "k");
  relay.loseAnswerTo = "One task";
  await away.run("task", "add", "One task");
  expect((await home.json("tasks")).tasks).toHaveLength(1);

  relay.cut();
  expect(await until(() => problemOf(away))).toContain("cannot be reached");
  await expectRefusal(away, ["who"], 1, /cannot be reached/);
  const waiting = away.run("say", "held back");
  for (const text of ["m1", "m2", "m3"]) await home.run("say", `@standin-ann ${text}`);
  relay.isCut = false;
  await waiting;
  await until(() => away.read("home/standin-ann.mail").includes("m3"));
  expect(away.read("home/standin-ann.mail").match(/\bm\d(?=\n<\/message>)/g)).toEqual(["m1", "m2", "m3"]);
  const own = (await textsIn(home)).filter((text) => /only once|keyed|held back/.test(text));
  expect(own).toEqual(["ann: only once", "ann: keyed", "ann: held back"]);

  // It can go down with no link, and the same line brings it back though the invite is used up.
  relay.cut();
  await until(() => problemOf(away));
  await away.run("down");
  await expectRefusal(away, ["up", "--detach"], 1, /cannot be reached/);
  relay.isCut = false;
  await away.run("join", link, "standin", "--detach");
  await home.run("say", "@standin-ann welcome back");
  await until(() => away.read("home/standin-ann.mail").includes("welcome back"));
});

test("wait --until idle counts mail that was just sent over a slow link, and waits for no outage", async () => {
  const { away, relay } = await joined();
  const idle = () => away.run("wait", "standin-ann", "--until", "idle");
  await idle();
  relay.lagMs = 200;
  await away.run("say", "@standin-ann just sent");
  await idle();
  expect(away.read("home/standin-ann.mail")).toContain("just sent");
  relay.cut();
  await idle();
});

test("a message on its way when the link drops is refused if the ticket is revoked meanwhile", async () => {
  const { home, away, relay } = await joined();
  // Open connections live on, so the machine first hears of the outage through this very message.
  Object.assign(relay, { isCut: true, loseAnswerTo: "last words" });
  const refused = expectRefusal(away, ["say", "last words"], 1, /ticket was revoked/);
  await until(() => problemOf(away));
  await home.run("member", "revoke", "ann");
  relay.isCut = false;
  await refused;
  const screen = await away.open(["attach"]);
  await screen.shows("cut off from the room");
  await away.run("close", "standin-ann");
  await expectRefusal(away, ["stick", "take"], 1, /ticket was revoked/);
});

test("join says what is wrong with an invite, a role or a room", async () => {
  const { away, link } = await (await roomAndInvite("viewer")).through();
  const refused = (args, ...expected) => expectRefusal(away, ["join", ...args, "--detach"], ...expected);
  await refused(["claude"], 2, /That is no invite/);
  await refused([link.replace(/[\da-f]{48}$/, "0".repeat(48))], 1, /invite is unknown/);
  await refused([link, "--name", "standin"], 1, /is taken.*--name/);
  await refused([link, "--name", "vic"], 1, /role member or admin/);
  await away.run("up", "--detach", "-r", "mine");
  await refused([link, "-r", "mine"], 1, /one of this machine's own/);
});

test("a room that is not shared is joined through an ssh tunnel", async () => {
  const { home, port, through } = await roomAndInvite();
  const { key, options } = privateSshd(home);
  const announcing = ["-o", "PermitLocalCommand=yes", "-o", "LocalCommand=echo connected"];
  // The tunnel's near end is a socket file, since no port can be known to stay free. The relay gives it one.
  const path = join(home.root, "tunnel");
  const forward = ["-N", "-L", `${path}:127.0.0.1:${port}`];
  const ssh = spawn("ssh", ["-i", key, ...options, ...announcing, ...forward, "localhost"], { env: home.env });
  onTestFinished(() => void ssh.kill());
  await once(ssh.stdout, "data");
  const { away, link } = await through({ path });
  await away.run("join", link, "standin", "--name", "ann", "--detach");
  await home.run("say", "@standin-ann through the tunnel");
  await until(() => away.read("home/standin-ann.mail").includes("through the tunnel"));
  ssh.kill();
  await until(() => problemOf(away));
});
