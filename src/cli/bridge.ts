// `agentmux mcp`: MCP on stdio, passed on to the room's HTTP endpoint with a member's ticket.
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import {
  ErrorCode,
  isInitializeRequest,
  isJSONRPCRequest,
  isJSONRPCResultResponse,
  type RequestId,
} from "@modelcontextprotocol/sdk/types.js";
import { failureOf, Refusal } from "../shared/refusal.js";
import { ask, credentials, requireRoom } from "../shared/socket/connection.js";

export async function bridge(room: string, name: string | undefined): Promise<void> {
  const socket = await requireRoom(room);
  try {
    // An agent that only speaks stdio reaches the room as itself.
    const own = process.env.AGENTMUX_AGENT === "operator" ? undefined : credentials(room).ticket;
    const { url, ticket } = own
      ? { url: process.env.AGENTMUX_URL, ticket: own }
      : await ask<{ url: string; ticket: string }>(socket, room, "enlist", { name });
    const client = new StdioServerTransport();
    const server = new StreamableHTTPClientTransport(new URL(`${url}/mcp`), {
      requestInit: { headers: { Authorization: `Bearer ${ticket}` } },
    });
    const underWay = new Set<Promise<void>>();
    let initializeId: RequestId | undefined;
    server.onmessage = (message) => {
      // Over HTTP each later request must name the agreed version, which a stdio client never repeats.
      if (isJSONRPCResultResponse(message) && message.id === initializeId) {
        server.setProtocolVersion(String(message.result.protocolVersion));
        initializeId = undefined;
      }
      void client.send(message);
    };
    client.onmessage = (message) => {
      if (isJSONRPCRequest(message) && isInitializeRequest(message)) initializeId = message.id;
      const sent = server.send(message).catch(async (error) => {
        if (!isJSONRPCRequest(message)) return;
        await client.send({
          jsonrpc: "2.0",
          id: message.id,
          error: { code: ErrorCode.InternalError, message: failureOf(error).message },
        });
      });
      underWay.add(sent);
      void sent.then(() => underWay.delete(sent));
    };
    await Promise.all([server.start(), client.start()]);
    await new Promise((resolve, reject) => {
      process.stdin.once("end", resolve);
      socket.resume().once("close", () => reject(new Refusal(`Room ${room} has ended.`)));
    })
      .then(() => Promise.all(underWay))
      .finally(() => Promise.all([client.close(), server.close()]));
  } finally {
    socket.destroy();
  }
}
