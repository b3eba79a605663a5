// Enough of the chat-completions API for the CLIs that can be pointed at any server which speaks it.
import { randomUUID } from "node:crypto";
import type { ServerResponse } from "node:http";
import { type MockOptions, openEvents, pacedText, type Step, sendJson, serve, type Turn, textsOf } from "./mock.js";

export interface ChatClient {
  /** The step as a call to one of this CLI's tools. */
  toolCall(step: Step): Step["tool"];
  sideStep(turn: Turn): Step | undefined;
}

export function serveChat({ toolCall, sideStep }: ChatClient, options: MockOptions) {
  return serve(
    {
      answerOther: (path) => (path.endsWith("/chat/completions") ? undefined : { object: "list", data: [] }),
      toTurn,
      sideStep,
      errorBody: (status, message) => ({ error: { message, type: status === 429 ? "rate_limit_error" : "api_error" } }),
      send: (response, step, turn) => send(response, step, toolCall(step), turn),
    },
    options,
  );
}

function toTurn(raw): Turn {
  const texts = (messages, role) =>
    messages.filter((message) => message.role === role).flatMap((message) => textsOf(message.content));
  const fresh = raw.messages.slice(raw.messages.findLastIndex((message) => message.role === "assistant") + 1);
  return {
    system: texts(raw.messages, "system").join("\n"),
    userTexts: texts(fresh, "user"),
    toolResults: texts(fresh, "tool"),
    tools: (raw.tools ?? []).map((tool) => tool.function.name),
    raw,
  };
}

async function send(response: ServerResponse, step: Step, call: Step["tool"], { raw }) {
  const head = { id: `chatcmpl-${randomUUID()}`, created: Math.floor(Date.now() / 1000), model: raw.model };
  const usage = { prompt_tokens: 100, completion_tokens: 20, total_tokens: 120 };
  const finish_reason = call ? "tool_calls" : "stop";
  const invocation = call && { name: call.name, arguments: JSON.stringify(call.input ?? {}) };
  const tool_calls = call && [
    { index: 0, id: `call_${randomUUID().slice(0, 8)}`, type: "function", function: invocation },
  ];
  if (!raw.stream) {
    const choice = { index: 0, message: { role: "assistant", content: step.text, tool_calls }, finish_reason };
    return sendJson(response, 200, { ...head, object: "chat.completion", choices: [choice], usage });
  }
  const emit = openEvents(response);
  const emitChoice = (choice, fields = {}) =>
    emit({
      ...head,
      object: "chat.completion.chunk",
      choices: [{ index: 0, finish_reason: null, ...choice }],
      ...fields,
    });
  emitChoice({ delta: { role: "assistant" } });
  if (call) emitChoice({ delta: { tool_calls } });
  else for await (const content of pacedText(step, response)) emitChoice({ delta: { content } });
  emitChoice({ delta: {}, finish_reason }, { usage });
  response.end("data: [DONE]\n\n");
}
