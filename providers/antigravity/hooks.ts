import { conversationOf, fieldsOf, textOf } from "../payload.js";
import type { HookAnswer, HookEvent } from "../provider.js";

export function readHook(wrapped: unknown): HookEvent | undefined {
  const { event, payload } = fieldsOf(wrapped);
  const { conversationId, invocationNum, lastUserInput, terminationReason, error } = fieldsOf(payload);
  const conversation = conversationOf(conversationId);
  if (event === "SessionStart") return { type: "session", isFresh: true, conversation };
  // It fires before every call to the model. Only a turn's first is a prompt.
  if (event === "PreInvocation" && !invocationNum)
    return { type: "prompt", text: textOf(lastUserInput) ?? "", conversation };
  if (event !== "Stop") return undefined;
  if (!["NO_TOOL_CALL", "model_stop", undefined].includes(textOf(terminationReason))) {
    return { type: "abort", error: textOf(error), isLimit: false, conversation };
  }
  // We know of no answer that refuses a stop.
  return { type: "stop", answer: "", isFinal: true, conversation };
}

export function answerHook({ type }: HookEvent, { context }: HookAnswer): unknown {
  return context && type === "session" ? { injectSteps: [{ systemMessage: { systemMessage: context } }] } : {};
}
