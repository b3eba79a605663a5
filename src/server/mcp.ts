// The room's MCP endpoint. Each request stands alone: the ticket says who calls, so there is no session.
import type { IncomingMessage, ServerResponse } from "node:http";
import { Server as McpServer } from "@modelcontextprotocol/sdk/server/index.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import {
  type CallToolRequest,
  CallToolRequestSchema,
  type CallToolResult,
  CancelledNotificationSchema,
  ListToolsRequestSchema,
  type RequestId,
} from "@modelcontextprotocol/sdk/types.js";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/ajv";
import * as z from "zod";
import type { ServerContext } from "../commands/command.js";
import { recapBytesMax } from "../shared/limits.js";
import { recapText } from "../shared/texts/recap-text.js";
import { version } from "../shared/version.js";
import { InvalidParams, Tools } from "./mcp-tools.js";
import { plainCall } from "./plain-call.js";

const jsonSchemaValidator = new AjvJsonSchemaValidator();
/** Given the full schema, the SDK calls a malformed request an internal error. With this one it finds invalid params. */
const anyToolCall = z.looseObject({ method: z.literal("tools/call") });

/** A cancellation comes in a request of its own. Unheard, it would let a waiting `inbox` hand mail to nobody. */
const underWay = new Map<string, AbortController>();
const callKey = ({ caller }: ServerContext, id: RequestId | undefined): string =>
  JSON.stringify([caller.member.id, id]);

/** By member: the fingerprint of the tools that its client has heard of. */
const heardOf = new Map<number, string>();

export async function serveMcp(
  context: ServerContext,
  request: IncomingMessage,
  response: ServerResponse,
  body: unknown,
): Promise<void> {
  const { member } = context.caller;
  const method = (body as { method?: unknown } | null)?.method;
  const tools = new Tools(context, await context.server.work.callableBy(member));
  const { fingerprint } = tools;
  // With no stream to tell it on, a client hears that the tools have changed along with the result of its next call.
  const hasNews = method === "tools/call" && (heardOf.get(member.id) ?? fingerprint) !== fingerprint;
  const plain = hasNews ? undefined : plainCall(request, body);
  if (plain) {
    const outcome = await cancellableCall(context, tools, plain.id, plain.params).then(
      (result) => ({ result }),
      ({ code, message }: InvalidParams) => ({ error: { code, message } }),
    );
    response
      .setHeader("content-type", "application/json")
      .end(JSON.stringify({ ...outcome, jsonrpc: "2.0", id: plain.id }));
    return;
  }
  const instructions = method === "initialize" ? await instructionsFor(context) : undefined;
  const mcp = new McpServer(
    { name: "agentmux", version },
    { capabilities: { tools: { listChanged: true } }, instructions, jsonSchemaValidator },
  );
  mcp.setRequestHandler(ListToolsRequestSchema, ({ params }) => {
    if (params?.cursor) throw new InvalidParams("The list has one page. Leave the cursor out.");
    heardOf.set(member.id, fingerprint);
    return { tools: tools.list() };
  });
  mcp.setRequestHandler(anyToolCall, (call, { requestId, sendNotification }) => {
    if (hasNews) {
      heardOf.set(member.id, fingerprint);
      void sendNotification({ method: "notifications/tools/list_changed" }).catch(() => {});
    }
    return cancellableCall(context, tools, requestId, CallToolRequestSchema.parse(call).params);
  });
  mcp.setNotificationHandler(CancelledNotificationSchema, ({ params }) =>
    underWay.get(callKey(context, params.requestId))?.abort(),
  );
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined, enableJsonResponse: !hasNews });
  response.once("close", () => void mcp.close());
  await mcp.connect(transport);
  await transport.handleRequest(request, response, body);
}

function cancellableCall(
  context: ServerContext,
  tools: Tools,
  id: RequestId,
  params: CallToolRequest["params"],
): Promise<CallToolResult> {
  const [key, call] = [callKey(context, id), new AbortController()];
  const abort = (): void => call.abort(context.signal.reason);
  underWay.set(key, call);
  if (context.signal.aborted) abort();
  context.signal.addEventListener("abort", abort);
  return tools.call(params.name, params.arguments ?? {}, call.signal).finally(() => underWay.delete(key));
}

/** Undefined for an agent, which got its briefing at launch. */
async function instructionsFor({
  caller: { agent, member, remote },
  room,
}: ServerContext): Promise<string | undefined> {
  if (agent) return undefined;
  const instructions = [
    `You are "${member.name}" in an agentmux room, with a human operator and coding agents.`,
    "Nothing wakes you: call inbox to read your mail, with wait if you expect some.",
    "Answer with say, where only @name wakes a member.",
    ...(remote ? [] : ["Call stick_take before you change files, and stick_pass when you are done."]),
    "Any other line that you are told to run is for the command tool. help lists them.",
  ];
  return `${instructions.join(" ")}\n\n${recapText(await room.recap(member.id), recapBytesMax)}`.trimEnd();
}
