// The hook format that Claude Code began and that Codex and others follow.
import { soundsLikeLimit } from "./limits.js";
import { conversationOf, type Fields, fieldsOf, textOf } from "./payload.js";
import type { HookAnswer, HookEvent } from "./provider.js";
import { claudeStyleTools, type ToolNames, toolUseIn } from "./tool-use.js";

export function readClaudeStyleHook(payload: unknown, tools = claudeStyleTools): HookEvent | undefined {
  const fields = fieldsOf(payload);
  const event = readEvent(fields, tools);
  if (!event) return undefined;
  if (!textOf(fields.agent_id)) return { ...event, conversation: conversationOf(fields.session_id) };
  // A subagent's turns and conversation are not the pane's.
  return "tool" in event ? { ...event, isSubagent: true } : undefined;
}

function readEvent(fields: Fields, tools: ToolNames): HookEvent | undefined {
  const tool = toolUseIn(fields, tools);
  const answer = textOf(fields.last_assistant_message) ?? "";
  switch (fields.hook_event_name) {
    case "SessionStart":
      return { type: "session", isFresh: fields.source !== "resume" };
    case "PostCompact":
      return { type: "compacted" };
    case "UserPromptSubmit":
      return typeof fields.prompt === "string" ? { type: "prompt", text: fields.prompt } : undefined;
    case "PreToolUse":
      return tool && { type: "before-tool", tool };
    case "PermissionRequest":
      return tool && { type: "permission", tool };
    case "PostToolUse":
      return tool && { type: "after-tool", tool };
    case "PostToolUseFailure":
      // After an interrupt no model would read the answer.
      return tool && !fields.is_interrupt ? { type: "after-tool", tool, hasFailed: true } : undefined;
    case "Stop":
      return { type: "stop", answer };
    case "StopFailure": {
      const error = textOf(answer, fields.error) ?? "The turn failed.";
      return { type: "abort", error, isLimit: fields.error === "rate_limit" || soundsLikeLimit(error) };
    }
    case "Interrupt":
      return { type: "abort", isLimit: false };
    case "SessionEnd":
      return { type: "end" };
    default:
      return undefined;
  }
}

const takesContext: Partial<Record<HookEvent["type"], string>> = {
  session: "SessionStart",
  prompt: "UserPromptSubmit",
  "after-tool": "PostToolUse",
};

/** Never says "allow": that would skip the user's own permission prompt. */
export function answerClaudeStyleHook(event: HookEvent, { context, refusal }: HookAnswer): unknown {
  const { type } = event;
  if (refusal && type === "stop") return { decision: "block", reason: refusal };
  if (refusal && type === "before-tool") {
    return {
      hookSpecificOutput: {
        hookEventName: "PreToolUse",
        permissionDecision: "deny",
        permissionDecisionReason: refusal,
      },
    };
  }
  const hookEventName = type === "after-tool" && event.hasFailed ? "PostToolUseFailure" : takesContext[type];
  return context && hookEventName ? { hookSpecificOutput: { hookEventName, additionalContext: context } } : {};
}

/** For a CLI that got the briefing at launch, and so needs nothing from its session hook. */
export function answerWhenBriefed(event: HookEvent, answer: HookAnswer): unknown {
  return event.type === "session" ? {} : answerClaudeStyleHook(event, answer);
}
