// The hook format that Claude Code began and that Codex and others follow.
import { soundsLikeLimit } from "./limits.js";
import { conversationOf, type Fields, fieldsOf, textOf } from "./payload.js";
import type { HookAnswer, HookEvent, Provider } from "./provider.js";
import { claudeStyleTools, type ToolNames, toolUse } from "./tool-use.js";

export const claudeStyleHooks: Pick<Provider, "readHook" | "answerHook"> = {
  readHook: (payload) => readClaudeStyleHook(fieldsOf(payload), claudeStyleTools),
  answerHook,
};

export function readClaudeStyleHook(fields: Fields, tools: ToolNames): HookEvent | undefined {
  const event = readEvent(fields, tools);
  if (!event) return undefined;
  if (!textOf(fields.agent_id)) return { ...event, conversation: conversationOf(fields.session_id) };
  // A subagent's turns and conversation are not the pane's.
  return "tool" in event ? { ...event, isSubagent: true } : undefined;
}

const toolEvents = new Map<unknown, "before-tool" | "after-tool" | "permission">([
  ["PreToolUse", "before-tool"],
  ["PostToolUse", "after-tool"],
  ["PermissionRequest", "permission"],
]);

function readEvent(fields: Fields, tools: ToolNames): HookEvent | undefined {
  const [type, name] = [toolEvents.get(fields.hook_event_name), textOf(fields.tool_name)];
  if (type && name) return { type, tool: toolUse(tools, name, fields.tool_input, textOf(fields.cwd)) };
  const answer = textOf(fields.last_assistant_message) ?? "";
  switch (fields.hook_event_name) {
    case "SessionStart":
      return { type: "session", isFresh: fields.source !== "resume" };
    case "PostCompact":
      return { type: "compacted" };
    case "UserPromptSubmit":
      return typeof fields.prompt === "string" ? { type: "prompt", text: fields.prompt } : undefined;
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
function answerHook({ type }: HookEvent, { context, refusal }: HookAnswer): unknown {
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
  const hookEventName = takesContext[type];
  return context && hookEventName ? { hookSpecificOutput: { hookEventName, additionalContext: context } } : {};
}
