import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { promisify } from "node:util";
import { Ajv2020 } from "ajv/dist/2020.js";
import { marked } from "marked";
import { expect, test } from "vitest";
import {
  apiBodyBytesMax,
  attachmentBytesMax,
  messageBytesMax,
  requestsPerMemberMax,
  uploadBytesPerHourMax,
} from "../../src/shared/limits.js";
import { linkVersion } from "../../src/shared/version.js";
import { crash } from "../end-to-end/helpers.js";
import { until } from "../support/until.js";
import { openRoom } from "./visitors.js";

async function formWith(input, files) {
  const form = new FormData();
  form.set("input", JSON.stringify(input));
  for (const [name, content] of Object.entries(files)) form.append("attach", new Blob([content]), name);
  const encoded = new Response(form);
  const headers = { "content-type": encoded.headers.get("content-type") };
  return [Buffer.from(await encoded.arrayBuffer()), { headers }];
}

test("commands are routes, a key makes one safe to repeat, and bad input gets its cause", async () => {
  const { run, guest, stranger } = await openRoom();
  const dana = await guest("dana");
  const once = () => dana.call("/api/say", { text: "@ada hello" }, { headers: { "idempotency-key": "k" } });
  expect([(await once()).json, (await once()).json]).toEqual(Array(2).fill({ id: 1, to: ["ada"] }));
  await dana.run("task add", { title: "Fix the cart" });
  expect((await dana.call("/api/history?limit=1&query=hello")).json).toEqual(await run("history", { query: "hello" }));
  expect((await dana.call("/api/say", `\ufeff{"text": "with a BOM"}\r\n`)).status).toBe(200);
  const { text: listed } = await dana.run("help");
  expect(["member bring", "stick take"].map((name) => listed.includes(`  ${name}  `))).toEqual([true, false]);

  for (const [path, body, status, cause] of [
    ["/api/say", "{", 400, "no JSON object"],
    ["/api/say", "[]", 400, "no JSON object"],
    ["/api/say", {}, 400, "text"],
    ["/api/say", { text: 7 }, 400, "text"],
    ["/api/say", { text: "hi", from: "operator" }, 400, "from"],
    ["/api/say", { text: "@nobody hi" }, 409, "nobody"],
    ["/api/say", { text: "x".repeat(messageBytesMax + 1) }, 409, "limit"],
    ["/api/say?text=hi", undefined, 405, "POST"],
    ["/api/history?limit=many", undefined, 400, "limit"],
    ["/api/stream?after=999", undefined, 400, "latest"],
    ["/api/nothing", undefined, 404, "openapi.json"],
  ]) {
    expect(await dana.call(path, body), path).toMatchObject({
      status,
      json: { error: expect.stringContaining(cause) },
    });
  }
  const tooLarge = { method: "POST", headers: { "content-length": apiBodyBytesMax + 1 } };
  expect((await dana.call("/api/say", undefined, tooLarge)).status).toBe(413);

  const { paths } = (await stranger.call("/openapi.json")).json;
  const operations = Object.values(paths).flatMap(Object.values);
  expect(new Set(operations.map(({ operationId }) => operationId)).size).toBe(operations.length);
  const ajv = new Ajv2020({ strict: false });
  const schemaOf = ({ requestBody }) => requestBody?.content["application/json"].schema ?? {};
  expect(operations.filter((operation) => !ajv.validateSchema(schemaOf(operation)))).toEqual([]);
  const fitsSay = ajv.compile(schemaOf(paths["/api/say"].post));
  expect([{ text: "hi", quiet: true }, {}, { text: "hi", attach: ["a"] }].map((each) => fitsSay(each))).toEqual([
    true,
    false,
    false,
  ]);
});

test("an attachment comes back whole, never as active content, and only to those who may read it", async () => {
  const { guest } = await openRoom();
  const [dana, eve] = [await guest("dana"), await guest("eve")];
  const files = { "a.html": "<script>1</script>", "b.svg": "<svg/>", "../ü'.png": Buffer.from([137, 0, 255]) };
  const { id } = (await dana.call("/api/dm", ...(await formWith({ member: "ada", text: "see" }, files)))).json;
  const { attachments } = await dana.run("message", { id });
  expect(attachments[2]).toEqual({ name: "ü'.png", bytes: 3, url: `/api/attachments/${id}/2` });
  for (const [at, type] of ["application/octet-stream", "application/octet-stream", "image/png"].entries()) {
    const { bytes, headers } = await dana.call(attachments[at].url);
    expect(bytes).toEqual(Buffer.from(Object.values(files)[at]));
    expect(headers).toMatchObject({
      "content-type": type,
      "content-disposition": expect.stringMatching(/^attachment; /),
      "content-security-policy": "default-src 'none'; sandbox",
      "x-content-type-options": "nosniff",
    });
    expect((await eve.call(attachments[at].url)).status).toBe(404);
  }
  const large = await formWith({}, { "big.bin": Buffer.alloc(attachmentBytesMax + 1) });
  expect((await dana.call("/api/say", ...large)).status).toBe(413);
  await dana.run("delete", { id });
  expect((await dana.call(attachments[0].url)).status).toBe(404);
});

test("a member's hourly uploads count those of their joined machine", async () => {
  const { guest } = await openRoom();
  const dana = await guest("dana");
  const session = randomUUID();
  const open = async (version) => (await dana.call("/link/open", { session, version, checkout: "/repo" })).json;
  expect((await open("0.1.0")).error).toContain("cannot link with 0.1.0");
  const { last } = await open(linkVersion);
  const files = Array(4).fill({ name: "a.bin", base64: Buffer.alloc(attachmentBytesMax).toString("base64") });
  // In the operator's name, so that they are counted and then not stored.
  const calls = [{ name: "say", input: { author: 1, text: "", files } }];
  const body = JSON.stringify({ session, after: last, batch: 1, calls });
  for (let sent = 0; sent < uploadBytesPerHourMax; sent += files.length * attachmentBytesMax)
    expect((await dana.call("/link/exchange", body)).text).toContain("not one of this machine's");
  expect((await dana.call("/link/exchange", body)).text).toContain("MB in an hour");
  expect((await dana.call("/api/say", ...(await formWith({}, { "b.txt": "more" })))).status).toBe(429);
});

test("a stream has each event once and in order, keeps secrets, and resumes even after a crash", async () => {
  const { world, run, guest } = await openRoom();
  const dana = await guest("dana", { role: "viewer" });
  await run("say", { text: "before" });
  const first = await dana.stream();
  await run("dm", { member: "ada", text: "private" });
  await run("say", { text: "one\n\nid: 99\ndata: {}" });
  await first.hears("one\n\nid: 99\ndata: {}");
  expect(JSON.stringify(first.events)).not.toMatch(/before|private|@operator/);
  await run("say", { text: "two" });
  await first.hears("two");

  world.env.AGENTMUX_ROOM = "r";
  await crash(world);
  await until(() => first.isOver);
  await world.run("up", "--detach", "--cmd", "cat");
  const later = Array.from({ length: 300 }, (_, at) => `later ${at}`);
  for (const text of later.slice(0, 250)) await run("say", { text });
  const resuming = dana.stream("/api/stream?after=0", { headers: { "last-event-id": first.lastId } });
  for (const text of later.slice(250)) await run("say", { text });
  const second = await resuming;
  await second.hears(later.at(-1));
  expect(second.texts()).toEqual(later);
  const { messages } = await dana.run("inbox");
  expect(messages[0].text).toBe("before");
});

test("a reader that falls behind is dropped and can resume, and one member's streams have a limit", async () => {
  const { run, guest } = await openRoom();
  const [dana, eve] = [await guest("dana"), await guest("eve")];
  const [slow, quick] = [await dana.stream(), await eve.stream()];
  const text = "long".padEnd(messageBytesMax, ".");
  const { id } = await run("say", { text });
  await slow.hears(text);
  slow.response.pause();
  // Each reaction's event holds the whole message, and together they are far more than the system's buffers take.
  const reactionsIn = (...streams) =>
    streams.flatMap(({ events }) => events.flatMap((event) => (event.type === "reacted" ? event.id : [])));
  for (let count = 10; count <= 300; count += 10) {
    const remove = count % 20 === 0;
    await Promise.all([..."abcdefghij"].map((emoji) => run("react", { id, emoji, remove })));
    await until(() => reactionsIn(quick).length === count);
  }
  slow.response.resume();
  await until(() => slow.isOver);
  const rest = await dana.stream(`/api/stream?after=${slow.lastId}`);
  await until(() => reactionsIn(rest).at(-1) === reactionsIn(quick).at(-1));
  expect(reactionsIn(slow, rest)).toEqual(reactionsIn(quick));

  for (let count = 1; count < requestsPerMemberMax; count++) await eve.stream();
  expect((await eve.call("/api/who")).status).toBe(429);
  await dana.run("who");
});

test.each(["on the loopback", "over TLS"])("the invite's snippet and page are all that curl needs, %s", async (way) => {
  const { world, run } = await openRoom();
  if (way === "over TLS") await run("share", { address: "127.0.0.1" });
  const { id } = await run("say", { text: "Who takes the cart?" });
  const env = { ...world.env, NAME: "helper", ID: `${id}`, FILE: world.write("log.txt", "all green") };
  const sh = async (script) => (await promisify(execFile)("sh", ["-ec", script], { env })).stdout;
  const { snippet } = await run("invite");
  const page = await sh(snippet.slice(snippet.indexOf("curl")));
  const blocks = marked.lexer(page).flatMap(({ type, text }) => (type === "code" ? text : []));
  const asking = `agentmux -r r say '@helper are you there?'`;
  const printed = await sh(blocks.toSpliced(2, 0, asking).join("\n"));
  expect(printed).not.toContain('"error"');
  expect(printed).toMatch(/"text":"@helper are you there\?".*"urgency":"wake"/);
  const own = (await run("history")).messages.filter(({ from }) => from === "helper");
  expect(own.map(({ text, replyTo }) => [text, replyTo])).toEqual([
    ["Here is the log.", null],
    ["On it.", id],
    ["Hello, I have joined.", null],
  ]);
  expect(await run("people")).toEqual({ people: [] });
});
