// The command table as MCP tools. Each request stands alone: the ticket says who calls, so there is no session.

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
  type Tool,
} from "@modelcontextprotocol/sdk/types.js";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/ajv";
import * as z from "zod";
import { call as callCapability } from "../commands/capabilities.js";
import type { Command, ServerContext } from "../commands/command.js";
import type { Capability } from "../room/work/types.js";
import { messageBytesMax, recapBytesMax } from "../shared/limits.js";
import { failureOf, Refusal } from "../shared/refusal.js";
import { quoted, suggestion } from "../shared/text.js";
import { recapText } from "../shared/texts/recap-text.js";
import { version } from "../shared/version.js";
import { capabilityTool, capabilityToolName } from "./capability-tools.js";
import { dispatch } from "./dispatch.js";
import { plainCall } from "./plain-call.js";

const jsonSchemaValidator = new AjvJsonSchemaValidator();
/** Without this, Claude Code saves a long result to a file and shows the model only its start. */
const wholeResults = { "anthropic/maxResultSizeChars": 2 * messageBytesMax };

/** A cancellation comes in a request of its own. Unheard, it would let a waiting `inbox` hand mail to nobody. */
const underWay = new Map<string, AbortController>();

/** By member: the capabilities that its client has heard of. */
const heardOf = new Map<number, string>();

const toolName = ({ name }: Command): string => name.replace(/[ -]/g, "_");

/** The fields that each offered command takes, for this caller. */
function offered({ commands, caller, team }: ServerContext): Map<Command, readonly string[]> {
  const { remote } = caller;
  const isAllowed = ({ runs, callers, isInternal }: Command): boolean =>
    team.site.settings.tools === "all" &&
    runs !== "local" &&
    !isInternal &&
    (callers === "anyone" || caller.member.kind === "operator" || remote !== undefined);
  return new Map(
    commands
      .filter((command) => (command.tool && command.isToolFor?.(caller) !== false) || isAllowed(command))
      .filter((command) => !remote || remote.fieldsOf(command))
      .map((command) => {
        // Those who are never woken may wait for their mail.
        const hasAllFields = isAllowed(command) || (command.name === "inbox" && !caller.agent);
        return [
          command,
          hasAllFields ? (remote?.fieldsOf(command) ?? Object.keys(command.input.shape)) : command.tool!,
        ];
      }),
  );
}

function toolOf(command: Command, fields: readonly string[]): Tool {
  const { properties = {}, required = [] } = z.toJSONSchema(command.input, { io: "input" });
  const slim = fields.map((field) => {
    const { value: _, maximum, ...schema } = properties[field] as z.core.JSONSchema.JSONSchema;
    return [field, maximum === Number.MAX_SAFE_INTEGER ? schema : { ...schema, maximum }];
  });
  return {
    name: toolName(command),
    description: command.summary,
    inputSchema: {
      type: "object",
      properties: Object.fromEntries(slim),
      required: required.filter((field) => fields.includes(field)),
    },
    ...(command.name === "inbox" && { _meta: wholeResults }),
  };
}

async function callTool(
  context: ServerContext,
  callable: readonly Capability[],
  name: string,
  input: Record<string, unknown>,
): Promise<CallToolResult> {
  try {
    const tools = [...offered(context).keys()];
    const capability = callable.find((each) => capabilityToolName(each) === name);
    const command = capability ? callCapability : tools.find((each) => toolName(each) === name);
    if (!command)
      throw new Refusal(
        `There is no tool ${quoted(name)}. ${suggestion(name, [...tools.map(toolName), ...callable.map(capabilityToolName)])}`,
      );
    // Models send null for a field that they mean to leave out.
    const given = Object.fromEntries(Object.entries(input).filter(([, value]) => value !== null));
    const result = await dispatch(
      command,
      capability ? { name: capability.name, input: JSON.stringify(input) } : given,
      context,
    );
    return {
      content: [{ type: "text", text: command.tell?.(result) ?? JSON.stringify(result ?? {}) }],
      ...(command.name === "call" && command.exitCode!(result) !== 0 && { isError: true }),
    };
  } catch (error) {
    if (!(error instanceof Refusal)) console.error(error);
    return { isError: true, content: [{ type: "text", text: failureOf(error).message }] };
  }
}

export async function serveMcp(
  context: ServerContext,
  request: IncomingMessage,
  response: ServerResponse,
  body: unknown,
): Promise<void> {
  const { agent, member, remote } = context.caller;
  // An agent got its briefing at launch.
  const instructions = agent
    ? undefined
    : `You are "${member.name}" in an agentmux room. Nothing wakes you: call inbox to read your mail. ${remote ? "" : "Hold the stick while you edit. "}help explains the rest.`;
  const callable = await context.server.work.callableBy(member);
  const extraTools = callable.map(capabilityTool);
  const news = JSON.stringify(extraTools);
  // With no stream to tell it on, a client hears that the tools have changed along with the result of its next call.
  const hasNews =
    (heardOf.get(member.id) ?? news) !== news && (body as { method?: unknown } | null)?.method === "tools/call";
  const answer = (id: RequestId, params: CallToolRequest["params"]): Promise<CallToolResult> => {
    const call = new AbortController();
    const key = `${member.id} ${id}`;
    const abort = (): void => call.abort(context.signal.reason);
    underWay.set(key, call);
    if (context.signal.aborted) abort();
    context.signal.addEventListener("abort", abort);
    const called = callTool({ ...context, signal: call.signal }, callable, params.name, params.arguments ?? {});
    return called.finally(() => underWay.delete(key));
  };
  const plain = hasNews ? undefined : plainCall(request, body);
  if (plain) {
    const reply = JSON.stringify({ result: await answer(plain.id, plain.params), jsonrpc: "2.0", id: plain.id });
    response.setHeader("content-type", "application/json").end(reply);
    return;
  }
  const isJoining = !agent && (body as { method?: unknown } | null)?.method === "initialize";
  const recap = isJoining ? recapText(await context.room.recap(member.id), recapBytesMax) : "";
  const mcp = new McpServer(
    { name: "agentmux", version },
    {
      capabilities: { tools: { listChanged: true } },
      instructions: recap ? `${instructions}\n\n${recap}` : instructions,
      jsonSchemaValidator,
    },
  );
  mcp.setRequestHandler(ListToolsRequestSchema, () => {
    heardOf.set(member.id, news);
    return { tools: [...[...offered(context)].map(([command, fields]) => toolOf(command, fields)), ...extraTools] };
  });
  mcp.setRequestHandler(CallToolRequestSchema, async ({ params }, { requestId, sendNotification }) => {
    if (hasNews) {
      heardOf.set(member.id, news);
      void sendNotification({ method: "notifications/tools/list_changed" }).catch(() => {});
    }
    return answer(requestId, params);
  });
  mcp.setNotificationHandler(CancelledNotificationSchema, ({ params }) =>
    underWay.get(`${member.id} ${params.requestId}`)?.abort(),
  );
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined, enableJsonResponse: !hasNews });
  response.once("close", () => void mcp.close());
  await mcp.connect(transport);
  await transport.handleRequest(request, response, body);
}
