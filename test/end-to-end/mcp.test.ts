import { once } from "node:events";
import { createServer, request } from "node:http";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { LATEST_PROTOCOL_VERSION, ToolListChangedNotificationSchema } from "@modelcontextprotocol/sdk/types.js";
import { expect, onTestFinished, test } from "vitest";
import { briefing } from "../../src/agents/instructions.js";
import { memberNameMax } from "../../src/shared/limits.js";
import { until } from "../support/until.js";
import { World } from "../support/world.js";
import { addStandIn, expectRefusal } from "./helpers.js";

const fieldsOf = (tools) =>
  Object.fromEntries(
    tools.map(({ name, inputSchema: { properties, required } }) => [
      name,
      Object.keys(properties)
        .map((field) => (required.includes(field) ? field : `${field}?`))
        .join(" "),
    ]),
  );

test("an agent gets exactly the core tools, in few characters, and each does its job", async () => {
  const world = new World();
  addStandIn(world);
  await world.run("up", "--detach", "standin:ada", "--cmd", world.member("bob"));
  await world.run("pause");
  const ada = await world.mcp(await world.variablesOf("ada"));
  const bob = await world.mcp(await world.variablesOf("bob"));
  const { tools } = await ada.client.listTools();
  expect(ada.client.getServerVersion().name).toBe("agentmux");
  expect(fieldsOf(tools)).toEqual({
    inbox: "",
    say: "text channel? reply_to?",
    ack: "id outcome?",
    who: "",
    history: "query? channel? limit? cursor?",
    stick_take: "",
    stick_pass: "to? status next_action artifacts?",
    help: "topic?",
    command: "line",
  });
  const properties = tools.flatMap(({ inputSchema }) => Object.values(inputSchema.properties));
  expect(properties.filter(({ type }) => !type)).toEqual([]);
  expect(JSON.stringify(tools).length).toBeLessThan(6000);

  const json = async (name, input) => JSON.parse((await ada.call(name, input)).text);
  const { id } = JSON.parse((await bob.call("say", { text: "@ada which digits?" })).text);
  expect((await ada.call("inbox")).text).toContain('from="bob" role="peer">\n@ada which digits?\n');
  const long = "0123456789".repeat(6000);
  expect(await json("say", { text: long, reply_to: `${id}`, channel: null })).toEqual({ id: id + 1, to: ["bob"] });
  expect((await bob.call("inbox")).text).toContain(`>\n${long}\n</message>`);
  await ada.call("ack", { id, outcome: "done" });
  expect((await json("history", { limit: 1, cursor: id + 1 })).messages[0].receipts).toMatchObject([
    { state: "acked" },
  ]);
  expect(await json("stick_take")).toMatchObject({ state: "granted", holder: "ada" });
  expect(await json("who")).toMatchObject({
    you: "ada",
    members: [{ name: "operator" }, { stick: "holds" }, { name: "bob" }],
  });
  expect(await json("stick_pass", { to: "bob", status: "s", next_action: "n" })).toMatchObject({ holder: "bob" });
  expect((await ada.call("help", { topic: "stick" })).text).toContain("stick_take answers");
  expect((await ada.call("help")).text).not.toMatch(/^ {2}(down|type|up) /m);
  expect(await json("command", { line: "agentmux status --json" })).toMatchObject({ sticks: [{ holder: "bob" }] });

  for (const [name, input, cause] of [
    ["say", { text: "é".repeat(40_000) }, "the limit is 64 KB"],
    ["say", { message: "hi" }, "text: it is missing"],
    ["report", { summary: "s" }, "Nothing waits for a report"],
    ["command", { line: "stick_take" }, "Did you mean stick take?"],
    ["command", { line: "stick release" }, "Choose from stick take, stick pass, stick decline."],
    ["command", { line: "brake" }, "help lists them"],
    ["command", { line: "wait bob --until exited --timeout 0" }, "See its screen with: capture bob"],
    ["inbox", { wait: 5 }, "End your turn"],
    ["command", { line: "type bob x" }, "Only the operator may run type"],
    ["command", { line: "status -r other" }, "Leave --room out"],
    ["command", { line: "doctor" }, "runs in a shell"],
  ]) {
    expect(await ada.call(name, input)).toEqual({ isError: true, text: expect.stringContaining(cause) });
  }
  expect((await bob.call("command", { line: "wait ada --until exited --timeout 0" })).text).not.toContain("capture");

  // An unknown tool is an error of the protocol.
  for (const [name, wayOut] of [
    ["stick_tak", "Did you mean stick_take?"],
    ["task_add", "Call the tool command with a line that starts: task add"],
    ["down", "Choose from say"],
  ]) {
    await expect(ada.call(name)).rejects.toMatchObject({ code: -32602, message: expect.stringContaining(wayOut) });
  }

  // Help gives a member lines for its tool, with only the flags that it may use.
  for (const { text } of [
    await ada.call("help", { topic: "agentmux stick_pass" }),
    await ada.call("command", { line: "stick pass -h" }),
  ]) {
    expect(text).toMatch(
      /--next-action TEXT.*Example: stick pass --to.*command tool.*the tool stick_pass\(to, status/s,
    );
    expect(text).not.toMatch(/agentmux|--in |--room/);
  }
  expect((await ada.call("help", { topic: "down" })).text).toContain("You cannot run it");

  // One who is never woken is not told to wait for a wake, and a pass to nobody says so.
  expect(await json("stick_take")).toMatchObject({ next: expect.stringContaining("you are woken") });
  await bob.call("stick_pass", { status: "s", next_action: "n" });
  expect((await bob.call("stick_take")).text).toContain("Wait with inbox");
  await bob.call("command", { line: "stick decline" });
  expect((await json("stick_pass", { status: "s", next_action: "n" })).next).toContain("Nobody was woken");
});

test("the briefing stays under 2,000 characters with the longest name and role", () => {
  const longest = "x".repeat(memberNameMax);
  expect(briefing({ name: longest, role: longest, provider: "claude", checkout: "/" }).length).toBeLessThan(2000);
});

test('tools = "all" lists each command that the caller may run as a typed tool, and a client hears of the change', async () => {
  const world = new World();
  await world.run("up", "--detach", "--cmd", world.member("ada"));
  const { client, call } = await world.mcp(await world.variablesOf("ada"));
  let hasHeard = false;
  client.setNotificationHandler(ToolListChangedNotificationSchema, () => {
    hasHeard = true;
  });
  await client.listTools();
  world.settings('tools = "all"');
  await until(() => call("who").then(() => hasHeard));
  const tools = fieldsOf((await client.listTools()).tools);
  expect(tools).toMatchObject({ status: "", capture: "pane history?", wait: "pane until timeout?", command: "line" });
  expect(Object.keys(tools).filter((name) => ["down", "type", "up", "host"].includes(name))).toEqual([]);
  expect(JSON.parse((await call("status")).text).panes).toMatchObject([{ name: "ada" }]);
});

test("a request without a ticket gets 401, and one from a foreign Origin or Host 403 even with one", async () => {
  const world = new World();
  await world.run("up", "--detach", "--cmd", world.member("ada"));
  const { AGENTMUX_URL: url, AGENTMUX_TICKET: ticket } = await world.variablesOf("ada");
  const say = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "say", arguments: { text: "in" } } };
  const post = (headers, { path = "/mcp", body = JSON.stringify(say) } = {}) =>
    new Promise((resolve, reject) => {
      const common = { "content-type": "application/json", accept: "application/json, text/event-stream" };
      const sent = request(url + path, { method: "POST", headers: { ...common, ...headers } }, async (response) =>
        resolve(`${response.statusCode} ${(await response.toArray()).join("")}`),
      );
      sent.on("error", reject).end(body);
    });
  const authorization = `Bearer ${ticket}`;
  expect(await post({})).toMatch(/^401 .*Bearer \$AGENTMUX_TICKET.*\n$/);
  expect(await post({}, { path: "/hook" })).toMatch(/^401/);
  expect(await post({ authorization: `${authorization}0` })).toMatch(/^401/);
  for (const foreign of [{ origin: "http://example.test" }, { origin: "null" }, { host: "example.test" }]) {
    expect(await post({ authorization, ...foreign })).toMatch(/^403 .*Call \$AGENTMUX_URL itself/);
  }
  expect(await post({ authorization }, { body: "{" })).toMatch(/^400/);
  expect(await post({ authorization }, { path: "/other" })).toMatch(/^404/);
  // A plain tool call is answered without the SDK, which must still get those that the protocol refuses.
  expect(await post({ authorization, "mcp-protocol-version": "1999-01-01" })).toMatch(/^400/);
  expect(await post({ authorization, accept: "application/json" })).toMatch(/^406/);
  expect(await post({ authorization, "content-type": "text/plain" })).toMatch(/^415/);
  expect(await post({ authorization }, { body: JSON.stringify({ ...say, id: null }) })).toMatch(/^400/);
  expect(await post({ authorization }, { body: JSON.stringify({ ...say, id: undefined }) })).toBe("202 ");
  for (const invalid of [
    { params: {} },
    { params: { name: "who", arguments: [] } },
    { method: "tools/list", params: { cursor: "2" } },
  ]) {
    expect(await post({ authorization }, { body: JSON.stringify({ ...say, ...invalid }) })).toContain('"code":-32602');
  }
  expect((await world.json("history")).messages).toEqual([]);
  expect(await post({ authorization, origin: url })).toMatch(/^200/);
});

test("a stdio client joins as a member, waits for its mail, loses none to a cancelled wait, and leaves", async () => {
  const world = new World();
  await world.run("up", "--detach");
  const ide = await world.mcpOverStdio("Ide");
  const { client } = ide;
  expect(client.getInstructions()).toContain('You are "ide"');
  const call = async (...request) => (await ide.call(...request)).text;
  await expectRefusal(world, ["mcp", "--name", "ide"], 1, 'The name "ide" is taken');

  const waiting = call("inbox", { wait: 100 });
  await world.run("say", "@ide first");
  expect(await waiting).toContain("@ide first");
  await world.receipt(1, "ide", "delivered");
  expect(await call("inbox", { wait: 0.05 })).toBe("No new messages.");

  const impatient = new AbortController();
  const cancelled = call("inbox", { wait: 100 }, { signal: impatient.signal }).catch(() => "cancelled");
  await call("who");
  impatient.abort();
  expect(await cancelled).toBe("cancelled");
  await call("who");
  await world.run("say", "@ide second");
  expect(await call("inbox")).toContain("@ide second");

  await client.close();
  await until(async () => !(await world.run("who")).includes("ide"));
});

test("the stdio bridge names the agreed protocol version in each request after the first", async () => {
  const world = new World();
  await world.run("up", "--detach", "--cmd", world.member("ada"));
  const variables = await world.variablesOf("ada");
  const room = new URL("/mcp", variables.AGENTMUX_URL);
  const versions = [];
  const relay = createServer((incoming, outgoing) => {
    const { method, headers } = incoming;
    if (method === "POST") versions.push(headers["mcp-protocol-version"]);
    const pass = (answer) => answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers));
    incoming.pipe(request(room, { method, headers: { ...headers, host: room.host } }, pass));
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  const client = new Client({ name: "test", version: "1" });
  onTestFinished(() => client.close().then(() => void relay.close()));
  const env = { ...world.env, ...variables, AGENTMUX_URL: `http://127.0.0.1:${relay.address().port}` };
  await client.connect(
    new StdioClientTransport({ command: join(world.bin, "agentmux"), args: ["mcp"], cwd: world.repo, env }),
  );
  await expect(client.callTool({ name: "nothing" })).rejects.toMatchObject({ code: -32602 });
  await until(() => versions.length === 3);
  expect(versions).toEqual([undefined, LATEST_PROTOCOL_VERSION, LATEST_PROTOCOL_VERSION]);
});
