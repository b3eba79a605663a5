// Enough of the OpenAI Responses API to run the real Codex CLI offline.
import { randomUUID } from "node:crypto";
import type { ServerResponse } from "node:http";
import { join } from "node:path";
import { stringify } from "smol-toml";
import type { HomeOptions, MockOptions, Step, Turn } from "./mock.js";
import { dummyKey, openEvents, pacedText, serve, textsOf, writeConfig } from "./mock.js";

/** Writes what lets Codex start at its prompt in `project`, and returns the variables that it needs. */
export function prepareHome(home: string, { url, project, model }: HomeOptions): Record<string, string> {
  const mock = { name: "Mock", base_url: `${url}/v1`, wire_api: "responses", env_key: "MOCK_API_KEY" };
  const config = {
    model,
    model_provider: "mock",
    check_for_update_on_startup: false,
    model_providers: { mock: { ...mock, request_max_retries: 0, stream_max_retries: 0 } },
    analytics: { enabled: false },
    projects: { [project]: { trust_level: "trusted" } },
  };
  writeConfig(join(home, ".codex/config.toml"), `${stringify(config)}\n`);
  return { MOCK_API_KEY: dummyKey };
}

export function startMock(options: MockOptions) {
  return serve(
    {
      answerOther: (path) => (path.endsWith("/responses") ? undefined : {}),
      toTurn,
      sideStep,
      errorBody: (status, message) => ({
        error: { type: status === 429 ? "usage_limit_reached" : "server_error", message },
      }),
      send,
    },
    options,
  );
}

function namesOf(tool): string[] {
  if (!tool.tools) return [tool.name ?? tool.type];
  return tool.tools.map((inner) => (tool.name === "functions" ? inner.name : `${tool.name}__${inner.name}`));
}

function toTurn(raw): Turn {
  const { input } = raw;
  const fresh = input.slice(input.findLastIndex((item) => item.role === "assistant" || /_call$/.test(item.type)) + 1);
  const developer = input.filter((item) => item.role === "developer").flatMap((item) => textsOf(item.content));
  return {
    system: [raw.instructions ?? "", ...developer].join("\n"),
    userTexts: fresh.filter((item) => item.role).flatMap((item) => textsOf(item.content)),
    toolResults: fresh.filter((item) => /_call_output$/.test(item.type)).map((item) => textsOf(item.output).join("\n")),
    tools: [...(raw.tools ?? []), ...input.flatMap((item) => item.tools ?? [])].flatMap(namesOf),
    raw,
  };
}

/** A turn of the conversation is tagged as one and asks for free text. */
function sideStep({ raw }): Step | undefined {
  const { request_kind = "turn" } = JSON.parse(raw.client_metadata?.["x-codex-turn-metadata"] ?? "{}");
  const schema = raw.text?.format?.schema;
  if (!schema) return request_kind === "turn" ? undefined : { text: "Demo task" };
  const fields = Object.keys(schema.properties ?? {}).map((key) => [key, "Demo task"]);
  return { text: JSON.stringify(Object.fromEntries(fields)) };
}

function toolCall({
  shell,
  write,
  mcp,
  tool,
}: Step): { namespace?: string; name: string; input?: unknown } | undefined {
  if (shell) return { name: "exec_command", input: { cmd: shell } };
  if (mcp) return { namespace: `mcp__${mcp.server}`, name: mcp.tool, input: mcp.args ?? {} };
  if (!write) return tool;
  const added = write.content.replace(/\n$/, "").replace(/^/gm, "+");
  return { name: "apply_patch", input: `*** Begin Patch\n*** Add File: ${write.path}\n${added}\n*** End Patch\n` };
}

function toItem(step: Step, tools: string[], id: string) {
  let call = toolCall(step);
  if (!call) {
    return { type: "message", id: `msg_${id}`, role: "assistant", content: [{ type: "output_text", text: step.text }] };
  }
  // The default model is offered most tools only inside `exec`, a JavaScript runner.
  const fullName = call.namespace ? `${call.namespace}__${call.name}` : call.name;
  if (tools.includes("exec") && !tools.includes(fullName)) {
    call = { name: "exec", input: `text(await tools.${fullName}(${JSON.stringify(call.input)}));` };
  }
  const { input, ...target } = call;
  return typeof input === "string"
    ? { type: "custom_tool_call", call_id: `call_${id}`, ...target, input }
    : { type: "function_call", call_id: `call_${id}`, ...target, arguments: JSON.stringify(input) };
}

async function send(response: ServerResponse, step: Step, { tools }: Turn) {
  const id = randomUUID();
  const item = toItem(step, tools, id);
  const emit = openEvents(response);
  emit({ type: "response.created", response: { id: `resp_${id}` } });
  if (item.type === "message") {
    emit({ type: "response.output_item.added", output_index: 0, item: { ...item, content: [] } });
    for await (const delta of pacedText(step, response)) {
      emit({ type: "response.output_text.delta", item_id: item.id, output_index: 0, content_index: 0, delta });
    }
  }
  emit({ type: "response.output_item.done", output_index: 0, item });
  const usage = { input_tokens: 100, output_tokens: 20, total_tokens: 120 };
  emit({ type: "response.completed", response: { id: `resp_${id}`, usage } });
  response.end();
}
