// The official MCP conformance suite. Its other scenarios need resources, prompts, logging, sessions or its own test tools.
import { execFile } from "node:child_process";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { projectRoot } from "../support/world.js";
import { bearer, openRoom } from "./visitors.js";

// Pinned: the versions after 0.1.13 need Node 22.
const suite = join(projectRoot, "node_modules/@modelcontextprotocol/conformance/dist/index.js");
const scenarios = ["server-initialize", "ping", "tools-list", "tools-call-error", "dns-rebinding-protection"];

/** The suite cannot send a ticket, so this adds one, and puts the room's address where its own stands. */
async function relayTo(url, ticket) {
  const relay = createServer(async (incoming, outgoing) => {
    // It asks for a tool of its own that always fails. `say` with no text does so here.
    const body = (await text(incoming)).replace('"test_error_handling"', '"say"');
    delete incoming.headers["content-length"];
    const readdressed = Object.entries(incoming.headers).map(([name, value]) => [
      name,
      value.replace(own, new URL(url).host),
    ]);
    const options = { method: incoming.method, headers: { ...Object.fromEntries(readdressed), ...bearer(ticket) } };
    const passed = request(url + incoming.url, options, (answer) =>
      answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers)),
    );
    passed.on("error", () => outgoing.destroy()).end(body);
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void relay.close());
  const own = `127.0.0.1:${relay.address().port}`;
  return `http://${own}/mcp`;
}

test("the scenarios that apply pass, with a pane's ticket and with an invited agent's", async () => {
  const { world, url, guest } = await openRoom();
  const tickets = [(await world.variablesOf("ada")).AGENTMUX_TICKET, (await guest("bot", { person: false })).ticket];
  for (const ticket of tickets) {
    const address = await relayTo(url, ticket);
    for (const scenario of scenarios) {
      const args = [suite, "server", "--url", address, "--scenario", scenario];
      const { stdout } = await promisify(execFile)(process.execPath, args, { cwd: world.root, env: world.env });
      expect(stdout, scenario).toMatch(/Passed: ([1-9]\d*)\/\1, 0 failed, 0 warnings/);
    }
  }
});
