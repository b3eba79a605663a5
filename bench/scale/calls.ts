// Calls to a running room, as light as they can be, so that the time is the server's.
import { Agent, request } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { socketFile } from "../../src/shared/places.js";
import { ask } from "../../src/shared/socket/connection.js";
import { roomName } from "./filled-room.js";

/** `run` is one command of the operator's, over the socket. `enlist` joins a member and gives its MCP tools. */
export function doorsOf(world) {
  const open = () => connect(join(world.rooms, roomName, socketFile));
  const run = (command, input = {}) => {
    const socket = open();
    return ask(socket, roomName, command, input).finally(() => socket.destroy());
  };
  const enlist = async (name) => {
    const [socket, agent] = [open(), new Agent({ keepAlive: true })];
    onTestFinished(() => [socket, agent].forEach((each) => void each.destroy()));
    const { url, ticket } = await ask(socket, roomName, "enlist", { name });
    const headers = {
      authorization: `Bearer ${ticket}`,
      accept: "application/json, text/event-stream",
      "content-type": "application/json",
    };
    let id = 0;
    const send = async (method, params) => {
      const body = JSON.stringify({ jsonrpc: "2.0", id: ++id, method, params });
      const response = await new Promise((resolve, reject) =>
        request(new URL("/mcp", url), { agent, method: "POST", headers }, resolve).on("error", reject).end(body),
      );
      const answer = await json(response);
      if (!answer.result || answer.result.isError) throw new Error(JSON.stringify(answer));
      return answer.result;
    };
    await send("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name, version: "1" } });
    return async (name, input = {}) => (await send("tools/call", { name, arguments: input })).content[0].text;
  };
  return { run, enlist };
}

export function printTable(rows) {
  console.log(
    rows
      .toSpliced(
        1,
        0,
        rows[0].map(() => "---"),
      )
      .map((row) => `| ${row.join(" | ")} |`)
      .join("\n"),
  );
}
