// Two hosts with a cable between them, Claude Code on one and Codex on the other.
import { expect, test } from "vitest";
import { expectRefusal } from "../end-to-end/helpers.js";
import { canMakeHosts, lendPort, moveTo, twoHosts } from "../machines/hosts.js";
import { until } from "../support/until.js";
import { World } from "../support/world.js";
import { call, newsIn, RealAgent } from "./real-agent.js";

test.skipIf(!canMakeHosts)("a second host finds the room, joins it, outlasts a cut cable and is put out", async () => {
  const { near, far, cut, plug } = await twoHosts();
  const [home, away] = [new World(), new World()];
  const claude = await RealAgent.install(home, "claude");
  const codex = await RealAgent.install(away, "codex");
  await Promise.all([lendPort(home, near, claude.modelUrl), lendPort(away, far, codex.modelUrl)]);
  moveTo(home, near);
  moveTo(away, far);
  await home.run("up", "claude", "--detach");
  const { url } = await home.json("share", near.address);
  const found = await until(async () => (await away.json("discover", "--wait", "1")).rooms[0]);
  expect(found.url).toBe(url);

  // The invite is good for one use, which the wrong certificate must not cost.
  const { link } = await home.json("invite", "--role", "member", "--uses", "1");
  const forged = link.replace(/#.*/, `#${"A".repeat(43)}`);
  await expectRefusal(
    away,
    ["join", forged, "codex", "--detach"],
    1,
    /certificate is not the one that the invite pins/,
  );
  const screen = await away.open(["join", link, "codex:codex", "--name", "ann"], { cols: 160, rows: 40 });
  await Promise.all([claude.is("idle"), codex.is("idle")]);

  // Both hold a stick at once, each of its own checkout.
  claude.will(call("stick_take"), call("say", { text: "@codex Write greet.txt on your side." }));
  const claudeGoesOn = claude.willThink();
  codex.will({ shell: "echo hello > greet.txt" });
  const codexGoesOn = codex.willThink();
  await claude.tell("hand the greeting to codex");
  await codex.reads(/from="claude" role="peer".*>\n@codex Write greet.txt/);
  await until(
    () => away.read("repo/greet.txt"),
    () => codex.screen(),
  );
  const holders = async () => (await home.json("status")).sticks.map(({ checkout, holder }) => [checkout, holder]);
  const bothHeld = [
    [home.repo, "claude"],
    [`ann:${away.repo}`, "codex"],
  ];
  expect(await holders()).toEqual(bothHeld);
  claudeGoesOn({ text: "Asked." });
  await claude.is("idle");
  await until(() => codex.requests.length > 1);
  claude.will({ text: "Thanks for it." });
  codex.will(call("say", { text: "@claude greet.txt is written." }));
  codexGoesOn(call("stick_pass", { status: "Wrote greet.txt.", next_action: "Review it." }));
  await claude.reads("greet.txt is written.");
  // The answer wakes the one who asked, and that turn must be over before the next step is lined up.
  await codex.reads("Thanks for it.");
  await Promise.all([claude.is("idle"), codex.is("idle")]);
  expect(await away.run("diff")).toContain("+hello");
  expect((await home.json("turns")).turns.find(({ holder }) => holder === "codex")).toMatchObject({
    files: [{ path: "greet.txt", change: "added" }],
    handoff: { status: "Wrote greet.txt." },
  });

  const duringCut = codex.willThink();
  const asked = codex.requests.length;
  await away.run("say", "@codex one more edit");
  await until(() => codex.requests.length > asked);
  cut();
  const ids = [];
  for (const text of ["first", "second", "third"]) ids.push((await home.json("say", `@codex cut-${text}`)).id);
  const sent = away.run("say", "@claude said during the cut");
  await screen.shows("link down");
  await until(async () => /codex .*offline/.test(await home.run("who")));
  await home.receipt(ids[0], "codex", "queued", "codex is offline");
  codex.will({ text: "I will wait." });
  duringCut({ shell: "echo unguarded > greet.txt" });
  await codex.reads("The link to the room is down");
  await codex.is("idle");
  expect(away.read("repo/greet.txt")).toBe("hello\n");

  await plug();
  await sent;
  await claude.reads("said during the cut");
  await codex.reads("The link to the room is back");
  for (const id of ids) await home.receipt(id, "codex", "delivered");
  const letters = codex.requests.flatMap((turn) => newsIn(turn).match(/cut-\w+(?=\n<\/message>)/g) ?? []);
  expect(letters).toEqual(["cut-first", "cut-second", "cut-third"]);
  const texts = (await home.json("history")).messages.map(({ text }) => text);
  for (const once of ["@claude said during the cut", "I will wait."])
    expect(texts.filter((text) => text === once)).toHaveLength(1);

  await home.run("member", "revoke", "ann");
  await screen.shows("cut off from the room");
  expect((await home.json("who")).members.map(({ name }) => name)).toEqual(["operator", "claude"]);
  await expectRefusal(away, ["say", "still here?"], 1, /ticket was revoked/);
  await codex.is("idle");
});
