// From a pre-tool hook's request to its answer, over HTTP to the built server, when no snapshot is due.
import { Agent, request } from "node:http";
import { json } from "node:stream/consumers";
import { expect, test } from "vitest";
import { installFakeClaude } from "../../test/support/fake-program.js";
import { World } from "../../test/support/world.js";

const rounds = 1000;
const read = { tool_name: "Read", tool_input: { file_path: "src/a.ts" } };
const edit = { tool_name: "Write", tool_input: { file_path: "src/a.ts", content: "line\n".repeat(1000) } };
const shell = (command) => ({ tool_name: "Bash", tool_input: { command } });
const cases = [
  ["A read", "other", read, false],
  ["The holder's edit", "holder", edit, false],
  ["A refused edit", "other", edit, true],
  ["A shell command that only reads", "other", shell("cd src && grep -rn parse . 2>/dev/null | head -20"), false],
  ["A refused shell command", "other", shell("find . -name '*.ts' | xargs sed -i s/a/b/"), true],
];

const agent = new Agent({ keepAlive: true });

async function timed({ env }, tool) {
  const options = { agent, method: "POST", headers: { Authorization: `Bearer ${env.AGENTMUX_TICKET}` } };
  const body = JSON.stringify({ hook_event_name: "PreToolUse", ...tool });
  const startedAt = performance.now();
  const answer = await json(await new Promise((done) => request(`${env.AGENTMUX_URL}/hook`, options, done).end(body)));
  return { ms: performance.now() - startedAt, isRefused: "hookSpecificOutput" in answer };
}

test("hook", async () => {
  const world = new World();
  const launched = installFakeClaude(world);
  await world.run("up", "claude:holder", "claude:other", "--detach");
  const fakes = { holder: await launched("holder"), other: await launched("other") };
  await timed(fakes.holder, edit);
  const rows = [];
  for (const [name, who, tool, isRefused] of cases) {
    const times = [];
    for (let round = 0; round < rounds; round++) {
      const answer = await timed(fakes[who], tool);
      expect(answer.isRefused).toBe(isRefused);
      times.push(answer.ms);
    }
    const sorted = times.toSorted((a, b) => a - b);
    rows.push([name, ...[sorted[rounds * 0.5], sorted[rounds * 0.99], times[0]].map((ms) => ms.toFixed(1))]);
  }
  console.log([["Hook", "p50 ms", "p99 ms", "First ms"], ...rows].map((row) => `| ${row.join(" | ")} |`).join("\n"));
});
