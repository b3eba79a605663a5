// Tasks, reminders, capabilities and members through the built program.
import { createServer } from "node:http";
import { ToolListChangedNotificationSchema } from "@modelcontextprotocol/sdk/types.js";
import { expect, onTestFinished, test } from "vitest";

import { until } from "../support/until.js";
import { World } from "../support/world.js";
import { addStandIn, crash, expectRefusal } from "./helpers.js";

async function roomOf(world, ...names) {
  await world.run("up", "--detach", ...names.flatMap((name) => ["--cmd", world.member(name)]));
  return Promise.all(
    names.map(async (name) => {
      const { client, call } = await world.mcp(await world.variablesOf(name));
      return { client, call, run: (line) => call("command", { line }) };
    }),
  );
}

test("one of several who claim at once gets the task, and an agent is woken when its own is unblocked", async () => {
  const world = new World();
  addStandIn(world);
  const members = await roomOf(world, "ada", "bob", "cy");
  await world.run("add", "standin:dee");
  await members[0].run("task add Design it --criteria 'has a diagram' --criteria 'is short'");
  await members[0].run("task add Build it --owner dee --needs T1");
  const claims = await Promise.all(members.map(({ run }) => run("task claim T1")));
  expect(claims.filter(({ isError }) => !isError)).toMatchObject([{ text: expect.stringContaining("- is short") }]);
  await members[claims.findIndex(({ isError }) => !isError)].run("task done T1 --result 'see design.md'");
  await until(() => /T2 unblocked.*: Build it\nT1 is done: see design.md/.test(world.read("home/dee.mail")));
  await expectRefusal(world, ["task", "add", "x".repeat(501)], 2, "500");
});

test("a reminder that was set before the server was killed wakes its agent once", async () => {
  const world = new World();
  addStandIn(world);
  await world.run("up", "--detach", "standin:ada");
  await world.run("remind", "@ada", "every", "2h", "stretch");
  await world.run("pause");
  await world.run("remind", "--to", "ada", "--when", "in 1s", "look at CI");
  await crash(world);
  await world.run("up", "--detach", "standin:ada");
  await world.run("resume");
  await until(() => world.read("home/ada.mail").includes("look at CI"));
  expect((await world.json("history")).messages.filter(({ kind }) => kind === "reminder")).toHaveLength(1);
  expect(await world.json("reminders")).toMatchObject({
    reminders: [{ to: "ada", text: "stretch", repeat: { words: "every 2h" } }],
  });
});

test("a capability is a typed tool whose input is checked, and whose result, time-out or owner's exit comes back", async () => {
  const world = new World();
  const [ada, bob] = await roomOf(world, "ada", "bob");
  const core = (await ada.client.listTools()).tools;
  const changed = new Promise((resolve) =>
    ada.client.setNotificationHandler(ToolListChangedNotificationSchema, resolve),
  );
  const properties = { path: { type: "string" }, anything: true };
  const schema = {
    $schema: "http://json-schema.org/draft-07/schema#",
    properties,
    required: ["path"],
    not: { required: ["x"] },
  };
  await bob.run(`capability add lint Lints a file --schema '${JSON.stringify(schema)}'`);
  expect((await ada.run("capabilities")).text).toContain("lint {path, anything?} by bob: Lints a file");
  await changed;
  expect((await ada.client.listTools()).tools.slice(core.length)).toEqual([
    {
      name: "call_lint",
      description: expect.stringContaining("Lints a file"),
      inputSchema: { type: "object", properties: { ...properties, anything: {} }, required: ["path"] },
    },
  ]);
  expect((await bob.client.listTools()).tools).toEqual(core);
  expect(await ada.call("call_lint", { path: 3 })).toEqual({
    isError: true,
    text: expect.stringContaining("input/path must be string"),
  });

  const hears = (text) => until(async () => (await bob.call("inbox", { wait: 1 })).text.includes(text));
  const answered = ada.call("call_lint", { path: "a.ts" });
  await hears('{"path":"a.ts"}');
  await bob.run("capability answer C1 no findings");
  expect(await answered).toEqual({ isError: false, text: "bob answered:\nno findings" });
  expect((await ada.call("inbox")).text).toBe("No new messages.");

  const late = await world.attempt(["call", "lint", '{"path":"b"}', "--timeout", "0.1"]);
  expect(late).toMatchObject({ code: 1, stdout: "lint failed: bob did not read it in time.\n" });
  expect((await ada.run(`call lint '{"path":"c"}' --wait 0`)).text).toContain("C3: bob has not answered yet");
  const orphaned = ada.call("call_lint", { path: "d.ts" });
  await hears("d.ts");
  await world.run("close", "bob");
  expect(await orphaned).toEqual({
    isError: true,
    text: expect.stringMatching(/bob (left|exited) before it answered/),
  });
  expect((await ada.call("inbox")).text).toContain("C3 ended: lint");
});

test("a schema fetches nothing, and one that runs for ever is stopped while the room goes on", async () => {
  const requests = [];
  const host = createServer((request, response) => {
    requests.push(request.url);
    response.end("{}");
  });
  await new Promise((resolve) => host.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => host.close());
  const world = new World();
  const [ada, bob] = await roomOf(world, "ada", "bob");
  const offer = (schema) => bob.run(`capability add tool Does it --schema '${schema}'`);
  for (const [schema, reason] of [
    [`{"properties":{"a":{"$ref":"http://127.0.0.1:${host.address().port}/a.json"}}}`, "can't resolve reference"],
    ['{"$ref":"#"}', "refers to itself"],
    ['{"properties":{"a":{"type":"text"}}}', "schema is invalid"],
    ['{"properties":{"a b":{}}}', "cannot name a field"],
    ['{"type":"string"}', "must describe an object"],
    [`{"a":${"[".repeat(5000)}${"]".repeat(5000)}}`, "nested over 32"],
    [`{"title":"${"x".repeat(20_000)}"}`, "over 16 KB"],
    ["{oops}", "no JSON"],
  ]) {
    expect(await offer(schema)).toEqual({ isError: true, text: expect.stringContaining(reason) });
  }
  await offer('{"properties":{"a":{"pattern":"^(a+)+$"}}}');
  const stuck = ada.call("call_tool", { a: `${"a".repeat(80)}!` });
  expect((await ada.call("who")).isError).toBe(false);
  expect(await stuck).toEqual({ isError: true, text: expect.stringContaining("took over 3 s") });
  expect(requests).toEqual([]);
  expect((await ada.call("history")).text).toContain('"messages":[]');
});

test("an outside member goes offline when silent, comes back, is renamed, and loses its ticket when removed", async () => {
  const world = new World();
  world.settings("offline_seconds = 1");
  const [ada] = await roomOf(world, "ada", "bob");
  const ide = await world.mcpOverStdio("ide");
  const ask = async (...request) => (await ide.call(...request)).text;
  const listed = async (name) =>
    JSON.parse((await ada.call("who")).text).members.find((member) => member.name === name);
  await ask("command", { line: "member set --description 'An editor' --tag tools" });
  await until(async () => (await listed("ide")).presence === "offline");
  await ada.call("say", { text: "@tools are you there?" });
  await world.run("member", "rename", "ide", "editor");
  const { you, members } = JSON.parse(await ask("who"));
  expect([you, members.at(-1)]).toMatchObject([
    "editor",
    { presence: "here", description: "An editor", tags: ["tools"] },
  ]);
  expect(await ask("inbox")).toContain("are you there?");
  expect((await ada.run("member show editor")).text).toContain("1 delivered, 0 acked, 0 waiting");

  await world.run("member", "remove", "editor");
  await expect(ask("who")).rejects.toThrow("No valid ticket");
  await world.run("member", "remove", "bob");
  expect([await listed("editor"), await listed("bob")]).toEqual([undefined, undefined]);
  expect((await world.json("status")).panes).toMatchObject([{ name: "ada" }]);
});
