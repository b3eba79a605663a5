import { conversationOf, type Fields, fieldsOf } from "../payload.js";
import type { HookAnswer, HookEvent } from "../provider.js";
import { type ToolNames, toolUseIn } from "../tool-use.js";

// Its hooks do not name an MCP tool's server. Taking them all for ours errs on the side of the brake.
const tools: ToolNames = { ourPrefix: "MCP:", shells: ["Shell"], editors: ["Write", "Edit", "StrReplace", "Delete"] };

export function readHook(payload: unknown): HookEvent | undefined {
  const fields = fieldsOf(payload);
  const event = readEvent(fields);
  return event && { ...event, conversation: conversationOf(fields.conversation_id, fields.session_id) };
}

function readEvent(fields: Fields): HookEvent | undefined {
  const tool = toolUseIn(fields, tools);
  switch (fields.hook_event_name) {
    case "sessionStart":
      return { type: "session", isFresh: true };
    case "beforeSubmitPrompt":
      return typeof fields.prompt === "string" ? { type: "prompt", text: fields.prompt } : undefined;
    case "preToolUse":
      return tool && { type: "before-tool", tool };
    case "postToolUse":
      return tool && { type: "after-tool", tool };
    case "postToolUseFailure":
      // A refused call never began, and after an interrupt no model would read the answer.
      if (fields.is_interrupt || fields.failure_type === "permission_denied") return undefined;
      return tool && { type: "after-tool", tool };
    case "preCompact":
      return { type: "compacted" };
    case "stop":
      if (fields.status === "aborted") return { type: "abort", isLimit: false };
      if (fields.status === "error") return { type: "abort", error: "The turn failed.", isLimit: false };
      return { type: "stop", answer: "" };
    case "sessionEnd":
      return { type: "end" };
    default:
      return undefined;
  }
}

export function answerHook({ type }: HookEvent, { context, refusal }: HookAnswer): unknown {
  if (type === "prompt") return { continue: true };
  if (refusal && type === "before-tool") return { permission: "deny", user_message: refusal, agent_message: refusal };
  if (refusal && type === "stop") return { followup_message: refusal };
  return context && (type === "session" || type === "after-tool") ? { additional_context: context } : {};
}
