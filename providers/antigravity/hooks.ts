import { soundsLikeLimit } from "../limits.js";
import { conversationOf, fieldsOf, textOf } from "../payload.js";
import type { HookAnswer, HookEvent } from "../provider.js";

/** The reasons for a stop that the model chose. */
const ownEndings = ["NO_TOOL_CALL", "model_stop", undefined];

export function readHook(wrapped: unknown): HookEvent | undefined {
  const { event, payload } = fieldsOf(wrapped);
  const { conversationId, invocationNum, lastUserInput, terminationReason, error } = fieldsOf(payload);
  const conversation = conversationOf(conversationId);
  if (event === "SessionStart") return { type: "session", isFresh: true, conversation };
  // It fires before every call to the model. Only a turn's first is a prompt.
  if (event === "PreInvocation" && !invocationNum)
    return { type: "prompt", text: textOf(lastUserInput) ?? "", conversation };
  if (event !== "Stop") return undefined;
  if (ownEndings.includes(textOf(terminationReason))) return { type: "stop", answer: "", conversation };
  return { type: "abort", error: textOf(error), isLimit: soundsLikeLimit(textOf(error) ?? ""), conversation };
}

export function answerHook({ type }: HookEvent, { context, refusal }: HookAnswer): unknown {
  if (refusal && type === "stop") return { decision: "continue", reason: refusal };
  return context && type === "session" ? { injectSteps: [{ systemMessage: { systemMessage: context } }] } : {};
}
