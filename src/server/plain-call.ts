// Most MCP requests are one tool call that wants one JSON answer. The SDK's server and web streams, set up anew for
// each request, would cost several times the call itself.
import type { IncomingMessage } from "node:http";
import {
  type CallToolRequest,
  CallToolRequestSchema,
  isJSONRPCRequest,
  type RequestId,
  SUPPORTED_PROTOCOL_VERSIONS,
} from "@modelcontextprotocol/sdk/types.js";

/** Undefined for any other request, and for one that the SDK would refuse. */
export function plainCall(
  { headers }: IncomingMessage,
  body: unknown,
): { id: RequestId; params: CallToolRequest["params"] } | undefined {
  const { accept = "", "content-type": type = "", "mcp-protocol-version": version } = headers;
  const isUsual =
    accept.includes("application/json") &&
    accept.includes("text/event-stream") &&
    /^application\/json\s*(;|$)/.test(type) &&
    (version === undefined || SUPPORTED_PROTOCOL_VERSIONS.includes(`${version}`));
  if (!isUsual || !isJSONRPCRequest(body)) return undefined;
  const params = CallToolRequestSchema.safeParse(body).data?.params;
  return params && !params.task ? { id: body.id, params } : undefined;
}
