// Grok's hooks are Claude Code's, with fields in camel case and a few events of its own.
import { readClaudeStyleHook } from "../claude-style-hooks.js";
import { serverName } from "../connection.js";
import { fieldsOf } from "../payload.js";
import type { HookEvent } from "../provider.js";
import type { ToolNames } from "../tool-use.js";

const tools: ToolNames = {
  ourPrefix: `${serverName}__`,
  shells: ["run_terminal_command"],
  editors: ["write", "search_replace", "apply_patch"],
};

export function readHook(payload: unknown): HookEvent | undefined {
  const fields = fieldsOf(payload);
  const event = fields.hook_event_name;
  if (event === "Stop" && fields.reason === "shutdown") return undefined;
  // Searching for tools is how it reaches ours, so that alone is no work.
  if (fields.toolName === "search_tool") return undefined;
  return readClaudeStyleHook(
    {
      ...fields,
      hook_event_name: event === "StopCancelled" ? "Interrupt" : event,
      source: fields.source === "load" ? "resume" : fields.source,
      session_id: fields.sessionId,
      agent_id: fields.subagentType,
      tool_name: fields.toolName,
      tool_input: fields.toolInput,
      last_assistant_message: fields.errorDetails ?? fields.lastAssistantMessage,
    },
    tools,
  );
}
