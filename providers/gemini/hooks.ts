import { serverName } from "../connection.js";
import { conversationOf, type Fields, fieldsOf, textOf } from "../payload.js";
import type { HookAnswer, HookEvent } from "../provider.js";
import { type ToolNames, toolUseIn } from "../tool-use.js";

const tools: ToolNames = {
  ourPrefix: `mcp_${serverName}_`,
  shells: ["run_shell_command"],
  editors: ["write_file", "replace"],
};

/** Stands for the answer after an API error. */
const noAnswer = "[no response text]";

export function readHook(payload: unknown): HookEvent | undefined {
  const fields = fieldsOf(payload);
  const event = readEvent(fields);
  return event && { ...event, conversation: conversationOf(fields.session_id) };
}

function readEvent(fields: Fields): HookEvent | undefined {
  const tool = toolUseIn(fields, tools);
  switch (fields.hook_event_name) {
    case "SessionStart":
      return { type: "session", isFresh: fields.source !== "resume" };
    case "BeforeAgent":
      return typeof fields.prompt === "string" ? { type: "prompt", text: fields.prompt } : undefined;
    case "BeforeTool":
      return tool && { type: "before-tool", tool };
    case "AfterTool":
      return tool && { type: "after-tool", tool };
    case "Notification":
      return fields.notification_type === "ToolPermission" ? readPermission(fieldsOf(fields.details)) : undefined;
    case "AfterAgent": {
      const answer = textOf(fields.prompt_response)?.trim() ?? "";
      return { type: "stop", answer: answer === noAnswer ? "" : answer };
    }
    case "SessionEnd":
      return { type: "end" };
    default:
      return undefined;
  }
}

function readPermission({ type, title, command, filePath }: Fields): HookEvent {
  const paths = typeof filePath === "string" ? [filePath] : undefined;
  return {
    type: "permission",
    tool: { name: textOf(title, type) ?? "tool", isOurs: false, command: textOf(command), paths },
  };
}

const takesContext: Partial<Record<HookEvent["type"], string>> = {
  prompt: "BeforeAgent",
  "after-tool": "AfterTool",
};

export function answerHook({ type }: HookEvent, { context, refusal }: HookAnswer): unknown {
  if (refusal && (type === "before-tool" || type === "stop")) return { decision: "deny", reason: refusal };
  const hookEventName = takesContext[type];
  return context && hookEventName ? { hookSpecificOutput: { hookEventName, additionalContext: context } } : {};
}
