// A tiny agent CLI with a script in place of a model. To the room it is like any other: a prompt, hooks and MCP.
import { execFile } from "node:child_process";
import { readFile, writeFile } from "node:fs/promises";
import { createInterface } from "node:readline/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { version } from "../shared/version.js";
import { type Hands, type Mail, parts } from "./story.js";

const { AGENTMUX_URL, AGENTMUX_TICKET, AGENTMUX_AGENT = "" } = process.env;
const headers = { Authorization: `Bearer ${AGENTMUX_TICKET}` };
/** Slow enough for a person to follow. */
const stepMs = process.argv[2] === "slowly" ? 700 : 0;
const client = new Client({ name: "scripted-agent", version });

const styled = (code: string, text: string): string => `\x1b[${code}m${text}\x1b[0m`;
const report = (state: string): boolean => process.stdout.write(`\x1b]7501;state=${state}\x07`);

async function hook(event: string, fields: object): Promise<{ hookSpecificOutput?: { additionalContext?: string } }> {
  const body = JSON.stringify({ hook_event_name: event, session_id: `${process.pid}`, ...fields });
  return (await fetch(`${AGENTMUX_URL}/hook`, { method: "POST", headers, body })).json() as object;
}

async function useTool<Result>(
  tool: string,
  subject: string,
  act: () => Promise<Result>,
  describe: (result: Result) => string,
): Promise<Result> {
  await sleep(stepMs);
  await hook("PreToolUse", { tool_name: tool, tool_input: {} });
  console.log(`${styled("32", "●")} ${styled("1", tool.replace("mcp__agentmux__", "agentmux "))} ${subject}`);
  const result = await act();
  console.log(describe(result).trimEnd().replace(/^/gm, "  "));
  return result;
}

async function callText(name: string, input: Record<string, unknown>): Promise<string> {
  const { content } = await client.callTool({ name, arguments: input });
  return (content as { text: string }[])[0]!.text;
}

const hands: Hands = {
  call: (tool, input = {}) =>
    useTool(
      `mcp__agentmux__${tool}`,
      input.to ? `→ ${input.to}` : "",
      () =>
        callText(tool, input).then(
          (text): Record<string, unknown> => (text.startsWith("{") ? JSON.parse(text) : { state: text }),
        ),
      ({ state, holder, id }) => styled("2", `${state ?? (holder ? `${holder} holds the stick` : `sent #${id}`)}`),
    ),
  read: (path) =>
    useTool(
      "Read",
      path,
      () => readFile(path, "utf8"),
      (text) => styled("2", text.trimEnd()),
    ),
  write: (path, text) =>
    useTool(
      "Write",
      path,
      () => writeFile(path, text),
      () => styled("32", text.trimEnd().replace(/^/gm, "+ ")),
    ),
  runTests: () =>
    useTool("Bash", "node --test", runNodeTests, ({ passed, failed }) =>
      styled(failed > 0 ? "31" : "2", `${passed} passed, ${failed} failed`),
    ),
};

function runNodeTests(): Promise<{ passed: number; failed: number }> {
  return new Promise((resolve) => {
    execFile(process.execPath, ["--test", "--test-reporter=tap"], (_, stdout) => {
      const count = (word: string): number => Number(new RegExp(`^# ${word} (\\d+)`, "m").exec(stdout)?.[1] ?? 0);
      resolve({ passed: count("pass"), failed: count("fail") });
    });
  });
}

function mailIn(envelope: string): Mail[] {
  const tags = envelope.matchAll(/<message id="(\d+)" from="([^"]+)"([^>]*)>\n(.*?)\n<\/message>/gs);
  return [...tags].map(([, id, from, marks, text]) => ({
    id: Number(id),
    from: from!,
    isHandoff: marks!.includes("handoff"),
    text: text!,
  }));
}

async function takeTurn(prompt: string): Promise<void> {
  let envelope = (await hook("UserPromptSubmit", { prompt })).hookSpecificOutput?.additionalContext ?? "";
  const mail = mailIn(envelope);
  while (/Call inbox now.*$/.test(envelope)) {
    envelope = await callText("inbox", {});
    mail.push(...mailIn(envelope));
  }
  if (!prompt.startsWith("[agentmux]"))
    console.log(styled("2", `I only follow a script. In the console, try: @${AGENTMUX_AGENT} hello`));
  for (const each of mail) {
    console.log(styled("2", `  from ${each.from}: ${each.text.split("\n")[0]!.slice(0, 200)}`));
    await parts[AGENTMUX_AGENT]?.(each, hands);
  }
  await hook("Stop", { stop_hook_active: true });
}

await client.connect(new StreamableHTTPClientTransport(new URL(`${AGENTMUX_URL}/mcp`), { requestInit: { headers } }));
console.log(
  `${styled("1", `Scripted ${AGENTMUX_AGENT}`)} ${styled("2", "· a demo with no model. Its edits and tests are real.")}`,
);
const terminal = createInterface({ input: process.stdin, output: process.stdout, prompt: "❯ " }).on("close", () =>
  process.exit(0),
);
const rest = (): void => {
  console.log();
  terminal.prompt();
  report("idle");
};
rest();
for await (const prompt of terminal) {
  report("working");
  if (prompt.trim()) await takeTurn(prompt);
  rest();
}
