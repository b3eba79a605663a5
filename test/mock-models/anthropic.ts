// Enough of the Anthropic Messages API to run the real Claude Code offline.
import { randomUUID } from "node:crypto";
import { mkdirSync } from "node:fs";
import type { ServerResponse } from "node:http";
import { join } from "node:path";
import type { HomeOptions, MockOptions, Step, Turn } from "./mock.js";
import { dummyKey, openEvents, pacedText, sendJson, serve, textsOf, writeConfig } from "./mock.js";

/** Writes what lets Claude Code start at its prompt in `project`, and returns the variables that it needs. */
export function prepareHome(home: string, { url, project }: HomeOptions): Record<string, string> {
  mkdirSync(join(home, "tmp"), { recursive: true });
  // The default permission mode, auto, needs a server-side check that the mock lacks.
  writeConfig(join(home, ".claude/settings.json"), { permissions: { defaultMode: "default" } });
  writeConfig(join(home, ".claude.json"), {
    hasCompletedOnboarding: true,
    hasSeenAutoDefaultNudge: true,
    theme: "dark",
    customApiKeyResponses: { approved: [dummyKey.slice(-20)], rejected: [] },
    projects: { [project]: { hasTrustDialogAccepted: true } },
  });
  return {
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: dummyKey,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: "1",
    CLAUDE_CODE_TMPDIR: join(home, "tmp"),
    DISABLE_AUTOUPDATER: "1",
  };
}

const errorTypes = { 400: "invalid_request_error", 401: "authentication_error", 429: "rate_limit_error" };

export function startMock(options: MockOptions) {
  return serve(
    {
      answerOther: (path) => (path.endsWith("/messages") ? undefined : { input_tokens: 100 }),
      toTurn,
      sideStep: (turn) => sideStep(turn, options.suggestion),
      errorBody: (status, message) => ({ type: "error", error: { type: errorTypes[status] ?? "api_error", message } }),
      send,
    },
    options,
  );
}

function toTurn(raw): Turn {
  const fresh = raw.messages.slice(raw.messages.findLastIndex((message) => message.role === "assistant") + 1);
  const results = fresh.flatMap((message) => message.content).filter((block) => block.type === "tool_result");
  return {
    system: textsOf(raw.system).join("\n"),
    userTexts: fresh.flatMap((message) => textsOf(message.content)),
    toolResults: results.map((block) => textsOf(block.content).join("\n")),
    tools: (raw.tools ?? []).map((tool) => tool.name),
    raw,
  };
}

/** Titles and quota checks carry no tools. A suggestion replays the conversation with a tagged message. */
function sideStep({ userTexts, tools, raw }, suggestion = ""): Step | undefined {
  if (userTexts.some((text) => text.startsWith("[SUGGESTION MODE"))) return { text: suggestion };
  if (tools.length > 0) return undefined;
  return { text: raw.output_config?.format ? '{"title":"Demo task"}' : "Demo task" };
}

function toolCall({ shell, write, mcp, tool }: Step) {
  if (shell) return { name: "Bash", input: { command: shell, description: "Run a command" } };
  if (write) return { name: "Write", input: { file_path: write.path, content: write.content } };
  if (mcp) return { name: `mcp__${mcp.server}__${mcp.tool}`, input: mcp.args ?? {} };
  return tool;
}

async function send(response: ServerResponse, step: Step, { raw }) {
  const [call, id] = [toolCall(step), randomUUID().replaceAll("-", "")];
  const block = call ? { type: "tool_use", id: `toolu_${id}`, ...call } : { type: "text", text: step.text };
  const ending = { stop_reason: call ? "tool_use" : "end_turn", stop_sequence: null };
  const usage = { input_tokens: 100, output_tokens: 20 };
  const message = { id: `msg_${id}`, type: "message", role: "assistant", model: raw.model, usage };
  if (!raw.stream) return sendJson(response, 200, { ...message, ...ending, content: [block] });

  const emit = openEvents(response);
  const emitDelta = (delta) => emit({ type: "content_block_delta", index: 0, delta });
  emit({ type: "message_start", message: { ...message, content: [], stop_reason: null, stop_sequence: null } });
  emit({
    type: "content_block_start",
    index: 0,
    content_block: { ...block, ...(call ? { input: {} } : { text: "" }) },
  });
  if (call) emitDelta({ type: "input_json_delta", partial_json: JSON.stringify(call.input) });
  else for await (const text of pacedText(step, response)) emitDelta({ type: "text_delta", text });
  emit({ type: "content_block_stop", index: 0 });
  emit({ type: "message_delta", delta: ending, usage });
  emit({ type: "message_stop" });
  response.end();
}
