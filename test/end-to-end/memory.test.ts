import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { prefix } from "../support/outer-terminal.js";
import { until } from "../support/until.js";
import { World } from "../support/world.js";
import { cellAt, placeOf } from "../ui/stage.js";
import { expectRefusal } from "./helpers.js";

const jsonLines = (text) =>
  text
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));

test("a model searches with any text, keeps notes and pages through events, and a shell follows them", async () => {
  const world = new World();
  await world.run("up", "--detach", "--cmd", world.member("ada"));
  const { call } = await world.mcp(await world.variablesOf("ada"));
  const command = async (line) => (await call("command", { line })).text;
  const follower = spawn(join(world.bin, "agentmux"), ["events", "--follow"], { cwd: world.repo, env: world.env });
  onTestFinished(() => void follower.kill());
  let printed = "";
  follower.stdout.on("data", (chunk) => {
    printed += chunk;
  });
  await until(() => printed.includes("joined"));

  await call("say", { text: "don't run rm -rf C:\\tmp with --force" });
  expect(await command("search don't -rf C:\\tmp --force --from 'ada'")).toContain(
    "«don't» run rm «-rf» «C:\\tmp» with «--force»",
  );
  expect(await command('search "run with"')).toBe("No message matches.");
  expect(await command("note set cleanup never use force --pin")).toBe("Noted cleanup, pinned.");
  expect(await command("search force")).toContain("Also in the notes: cleanup");
  await command("task add 'Tidy up' --owner ada");
  expect(await command("recap")).toMatch(/Your task T1 .*Tidy up.*never use force/s);
  expect((await world.mcp(await world.variablesOf("ada"))).client.getInstructions()).toContain("never use force");
  await until(() => printed.includes('"task"') && printed.endsWith("\n"));
  expect(jsonLines(printed)).toContainEqual(
    expect.objectContaining({ type: "note-set", member: "ada", key: "cleanup" }),
  );

  await Promise.all(Array.from({ length: 110 }, (_, index) => call("say", { text: `filler ${index}` })));
  const [, next] = /\nMore: events --since (\d+)$/.exec(await command("events"));
  expect(JSON.parse((await command(`events --since ${next}`)).split("\n")[0]).id).toBe(Number(next) + 1);
  expect(await command("events --follow")).toContain("Run it in a shell");
  const all = await world.run("events");
  await until(() => printed.startsWith(all));
  expect(jsonLines(all).map(({ id }) => id)).toEqual(jsonLines(all).map((_, index) => index + 1));

  // As with `| head`: the follower ends at the first event that nobody reads.
  follower.stdout.destroy();
  await until(async () => {
    await call("say", { text: "anyone?" });
    return follower.exitCode !== null;
  });
  expect(follower.exitCode).toBe(0);
});

test("search by meaning is off until the user names an endpoint, which gets each message once", async () => {
  const world = new World();
  const requests = [];
  let status = 200;
  const endpoint = createServer(async (request, response) => {
    const { model, input } = await json(request);
    requests.push({ path: request.url, key: request.headers.authorization, model, input });
    const data = input.map((text, index) => ({ index, embedding: /cat|kitten/.test(text) ? [1, 0.1] : [0, 1] }));
    response.writeHead(status).end(status === 200 ? JSON.stringify({ data: data.toReversed() }) : "bad key dummy-key");
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void endpoint.close());
  await once(endpoint, "listening");
  world.env.EMBEDDINGS_KEY = "dummy-key";
  await world.run("up", "--detach", "--cmd", "cat");
  for (const text of ["the cat sat", "the build broke"]) await world.run("say", text);
  await expectRefusal(world, ["search", "--meaning", "kitten"], 1, "Search by meaning is off");
  await world.run("embed", "2", "--vector", "[-1, 0, 0]");
  expect((await world.json("search", "--vector", "[-2,0,0]")).messages).toMatchObject([{ id: 2, score: 1 }]);

  world.settings(`embeddings_url = "http://127.0.0.1:${endpoint.address().port}/v1/"
embeddings_model = "small"
embeddings_key_variable = "EMBEDDINGS_KEY"`);
  await until(async () => (await world.attempt(["embed"])).code === 0);
  await world.run("say", "a late message");
  expect((await world.json("search", "--meaning", "kitten", "--limit", "1")).messages).toMatchObject([{ id: 1 }]);
  expect(requests.map(({ input }) => input)).toEqual([
    ["the build broke", "the cat sat"],
    ["a late message"],
    ["kitten"],
  ]);
  expect(requests[0]).toMatchObject({ path: "/v1/embeddings", key: "Bearer dummy-key", model: "small" });
  status = 401;
  await expectRefusal(world, ["search", "--meaning", "kitten"], 1, "answered 401: bad key …");
});

test("the search view finds as one types, names a wrong filter, and jumps to the message", async () => {
  const world = new World();
  const terminal = await world.open(["up", "--cmd", "cat"], { cols: 160, rows: 30 });
  const notes = Array.from({ length: 60 }, (_, index) => `note ${index}\r`).join("");
  terminal.type(`the first Café\rbetween them\rthe second cafe\r${notes}`);
  await terminal.shows("#63");
  terminal.type(`${prefix}/cafe from:operater`);
  await terminal.shows("Did you mean operator?");
  terminal.type("\x7f\x7for");
  await terminal.shows("1 of 2", "▌ the second cafe", "the first Café");
  expect(cellAt(terminal, await placeOf(terminal, "Café")).isInverse()).toBeTruthy();
  terminal.type("\x1b[B\r");
  await terminal.shows("the first Café", "between them");
  await terminal.lacks("2 of 2");
  terminal.type("/search note\r");
  await terminal.shows("1 of 50+");
  terminal.type("\x1b[6~".repeat(4));
  await terminal.shows("41 of 60");
});

test("the list of notes shows the chosen one, and pins it", async () => {
  const world = new World();
  const terminal = await world.open(["up", "--cmd", "cat"]);
  terminal.type("/note set port it is **8080**\r/note set db SQLite --pin\r");
  await terminal.shows("operator pinned the note db");
  terminal.type("/notes\r");
  await terminal.shows(/› db +pinned +SQLite/);
  terminal.type("jp");
  await terminal.shows(/› port +pinned/, "it is 8080");
});
