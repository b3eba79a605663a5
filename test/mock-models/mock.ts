// What the mock models share: a loopback server that asks a script for each step of a conversation.
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { dirname } from "node:path";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

/** One request to the model. The texts and results are those since the model last spoke. */
export interface Turn {
  system: string;
  userTexts: string[];
  toolResults: string[];
  tools: string[];
  raw: unknown;
}

/** What the model does next. Give one of `text`, `shell`, `write`, `mcp`, `tool` and `status`. */
export interface Step {
  text?: string;
  /** Spreads the words of `text` over this time. */
  delayMs?: number;
  shell?: string;
  write?: { path: string; content: string };
  mcp?: { server: string; tool: string; args?: object };
  /** Any other tool, by the CLI's name for it. */
  tool?: { name: string; input?: unknown };
  /** Fails the request. */
  status?: number;
  body?: unknown;
  headers?: Record<string, string>;
}

export interface MockOptions {
  port?: number;
  respond(turn: Turn): Step | Promise<Step>;
  /** The ghost text that a CLI offers after a turn. */
  suggestion?: string;
}

export interface HomeOptions {
  url: string;
  project: string;
  model?: string;
}

export const dummyKey = "dummy-key-for-the-mock-model";

/** One vendor's API. */
export interface Dialect {
  /** The JSON answer to a request that is no call to the model. */
  answerOther(path: string): unknown;
  toTurn(body): Turn;
  /** The answer to housekeeping, such as a title, which the script never sees. */
  sideStep(turn: Turn, path: string): Step | undefined;
  errorBody(status: number, message: string): unknown;
  send(response: ServerResponse, step: Step, turn: Turn, path: string): Promise<void>;
}

export async function serve(dialect: Dialect, { port = 0, respond }: MockOptions) {
  const requests: { method?: string; path: string; body: unknown; side: boolean; turn?: Turn }[] = [];

  async function handle(request: IncomingMessage, response: ServerResponse) {
    const body = await json(request).catch(() => ({}));
    const path = request.url!.split("?")[0]!;
    const entry = { method: request.method, path, body, side: true };
    requests.push(entry);
    const other = dialect.answerOther(path);
    if (other) return sendJson(response, 200, other);
    const turn = dialect.toTurn(body);
    const sideStep = dialect.sideStep(turn, path);
    if (!sideStep) Object.assign(entry, { side: false, turn });
    const step = sideStep ?? (await respond(turn));
    if (!step.status) return dialect.send(response, step, turn, path);
    sendJson(
      response,
      step.status,
      step.body ?? dialect.errorBody(step.status, `Mock error ${step.status}`),
      step.headers,
    );
  }

  const server = createServer((request, response) =>
    handle(request, response).catch((error) => {
      // 400, because a CLI would retry a 5xx and hide the mistake.
      if (response.headersSent) response.destroy();
      else sendJson(response, 400, dialect.errorBody(400, `Mock failed: ${error.message}`));
    }),
  );
  await new Promise<void>((resolve, reject) => server.once("error", reject).listen(port, "127.0.0.1", resolve));
  const close = () => new Promise<void>((resolve) => server.close(() => resolve()).closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests, close };
}

export function sendJson(response: ServerResponse, status: number, body: unknown, headers = {}) {
  response.writeHead(status, { "content-type": "application/json", ...headers });
  response.end(typeof body === "string" ? body : JSON.stringify(body));
}

/** Starts server-sent events. An event with a `type` is named after it. */
export function openEvents(response: ServerResponse) {
  response.writeHead(200, { "content-type": "text/event-stream" });
  return (data) => response.write(`${data.type ? `event: ${data.type}\n` : ""}data: ${JSON.stringify(data)}\n\n`);
}

/** The step's text in pieces, at its pace, until the CLI hangs up. */
export async function* pacedText({ text = "", delayMs }: Step, response: ServerResponse) {
  const pieces = delayMs ? text.split(/(?<=\s)/) : [text];
  for (const piece of pieces) {
    if (delayMs) await sleep(delayMs / pieces.length);
    if (response.destroyed) return;
    yield piece;
  }
}

/** The texts of a message's content, which is a string or a list of parts. */
export const textsOf = (content): string[] =>
  typeof content === "string" ? [content] : (content ?? []).flatMap((part) => part.text ?? []);

export function writeConfig(path: string, content: string | object) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, typeof content === "string" ? content : JSON.stringify(content, null, 2));
}
