// A running room, and those who call it over HTTP.
import { request as http } from "node:http";
import { request as https } from "node:https";
import { connect } from "node:net";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { expect, onTestFinished } from "vitest";
import { socketFile } from "../../src/shared/places.js";
import { ask } from "../../src/shared/socket/connection.js";
import { until } from "../support/until.js";
import { World } from "../support/world.js";

/** Resolves when the answer's headers are in. Unlike `fetch`, it lets a test choose any header. */
export function open(url, { method = "GET", body, ...options } = {}) {
  return new Promise((resolve, reject) => {
    const request = (url.startsWith("https:") ? https : http)(url, { method, agent: false, ...options }, resolve);
    request.on("error", reject).end(typeof body === "object" && !Buffer.isBuffer(body) ? JSON.stringify(body) : body);
  });
}

/** Of a stream, only the status and the headers. */
export async function send(url, options = {}) {
  const response = await open(url, { method: options.body === undefined ? "GET" : "POST", ...options });
  const { statusCode: status, headers } = response;
  if (headers["content-type"] === "text/event-stream") {
    response.destroy();
    return { status, headers };
  }
  const bytes = await buffer(response);
  const text = bytes.toString();
  return { status, headers, bytes, text, json: /json/.test(headers["content-type"]) && text ? JSON.parse(text) : {} };
}

/** Collects a stream's events. `events` has the unnamed ones, and `named` the data of the others by name. */
export function listenTo(response) {
  const heard = { events: [], named: { panes: [], closed: [] }, lastId: undefined, isOver: false, response };
  let rest = "";
  response.setEncoding("utf8").on("data", (chunk) => {
    const blocks = (rest + chunk).split("\n\n");
    rest = blocks.pop();
    for (const block of blocks) {
      const { id, event, data } = Object.fromEntries(block.split("\n").map((line) => line.split(/: (.*)/s, 2)));
      heard.lastId = id ?? heard.lastId;
      if (data) (event ? heard.named[event] : heard.events).push(JSON.parse(data));
    }
  });
  response.on("error", () => {}).on("close", () => Object.assign(heard, { isOver: true }));
  const texts = () => heard.events.flatMap(({ type, body }) => (type === "message" ? body.text : []));
  return Object.assign(heard, { texts, hears: (text) => until(() => texts().includes(text)) });
}

export function visitor(url, headers = {}, connection = {}) {
  const all = (options) => ({ ...connection, ...options, headers: { ...headers, ...options?.headers } });
  const call = (path, body?, options?) => send(url + path, all({ body, ...options }));
  return {
    headers,
    call,
    /** A command that must succeed. */
    async run(command, input = {}) {
      const { status, json } = await call(`/api/${command.replace(" ", "/")}`, input);
      expect(status, `${command}: ${json.error}`).toBe(200);
      return json;
    },
    async stream(path = "/api/stream", options?) {
      const response = await open(url + path, all(options));
      onTestFinished(() => void response.destroy());
      expect(response.statusCode).toBe(200);
      return listenTo(response);
    },
  };
}

export const bearer = (ticket) => ({ authorization: `Bearer ${ticket}` });
export const cookieOf = ({ headers }) => ({ cookie: headers["set-cookie"][0].split(";")[0] });

/** The room `r`, with a command pane `ada` unless others are given. `run` is a command of the operator's. */
export async function openRoom(world = new World(), panes = ["--cmd", world.member("ada")]) {
  await world.run("up", "-r", "r", "--detach", ...panes);
  const run = (command, input = {}) => {
    const socket = connect(join(world.rooms, "r", socketFile));
    return ask(socket, "r", command, input).finally(() => socket.destroy());
  };
  const { mcpUrl, pid } = await run("status");
  const url = new URL(mcpUrl).origin;
  const guest = async (name, { person = true, ...inviting } = {}) => {
    const { json } = await send((await run("invite", inviting)).link, { body: { name, person } });
    expect(json).toMatchObject({ name });
    return { ...visitor(url, bearer(json.ticket)), ticket: json.ticket };
  };
  const browser = async () => visitor(url, cookieOf(await send((await run("web")).url)));
  return { world, url, pid, run, guest, browser, stranger: visitor(url) };
}
