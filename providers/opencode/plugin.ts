// OpenCode has plugins in place of hooks. This one runs inside it and speaks Claude Code's hook format to the room.
import { hookSecondsMax } from "../connection.js";

/** Holds the id of the process that speaks for the pane. An opencode that the model starts inherits it. */
export const ownerVariable = "AGENTMUX_OPENCODE_PID";

export const pluginSource = `export const Agentmux = async ({ client, directory }) => {
  const { env, pid } = process;
  env.${ownerVariable} ||= String(pid);
  if (!env.AGENTMUX_URL || env.${ownerVariable} !== String(pid)) return {};

  const subagents = new Set();
  const turns = new Map();
  let lastPost = Promise.resolve();

  // One at a time, so that the end of a turn cannot overtake the start of the next. A failure counts as no answer.
  function post(hook_event_name, session_id, fields) {
    const agent_id = subagents.has(session_id) ? session_id : undefined;
    const send = () =>
      fetch(env.AGENTMUX_URL + "/hook", {
        method: "POST",
        headers: { Authorization: "Bearer " + env.AGENTMUX_TICKET, "Content-Type": "application/json" },
        body: JSON.stringify({ hook_event_name, session_id, agent_id, cwd: directory, ...fields }),
        signal: AbortSignal.timeout(${hookSecondsMax * 1000}),
      }).then((response) => response.json());
    lastPost = lastPost.then(send).then((answer) => ({ ...answer, ...answer.hookSpecificOutput })).catch(() => ({}));
    return lastPost;
  }

  async function endTurn(id) {
    const turn = turns.get(id);
    if (!turn || turn.isOver) return;
    turn.isOver = true;
    if (turn.error?.name === "MessageAbortedError") return post("Interrupt", id);
    if (turn.error) {
      const { message, statusCode } = turn.error.data ?? {};
      const error = statusCode === 429 ? "rate_limit" : turn.error.name;
      return post("StopFailure", id, { error, last_assistant_message: message });
    }
    const { answer, wasAskedToGoOn, agent, model } = turn;
    const { reason } = await post("Stop", id, { last_assistant_message: answer });
    if (!reason || wasAskedToGoOn) return;
    // Nothing can refuse a stop, so the reason starts a new turn. Without "agent" it would leave Plan mode.
    turn.reason = reason;
    await client.session.promptAsync({ path: { id }, body: { agent, model, parts: [{ type: "text", text: reason }] } });
  }

  return {
    async "chat.message"({ sessionID, agent, model }, { parts }) {
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic);
      const prompt = typed.map((part) => part.text).join("\\n");
      const wasAskedToGoOn = prompt === turns.get(sessionID)?.reason;
      // A subagent that is resumed after a restart sends no "session.created".
      if (!turns.has(sessionID)) {
        const session = await client.session.get({ path: { id: sessionID } }).catch(() => undefined);
        if (session?.data?.parentID) subagents.add(sessionID);
      }
      turns.set(sessionID, { agent, model, wasAskedToGoOn });
      if (wasAskedToGoOn || typed.length === 0) return;
      const { additionalContext: text } = await post("UserPromptSubmit", sessionID, { prompt });
      if (text) parts.push({ ...typed[0], id: typed[0].id + "m", text, synthetic: true });
    },
    async "tool.execute.before"({ tool, sessionID }, { args }) {
      const answer = await post("PreToolUse", sessionID, { tool_name: tool, tool_input: args });
      if (answer.permissionDecision === "deny") throw new Error(answer.permissionDecisionReason);
    },
    async "tool.execute.after"({ tool, sessionID, args }, result) {
      const { additionalContext: text } = await post("PostToolUse", sessionID, { tool_name: tool, tool_input: args });
      if (!text) return;
      if (Array.isArray(result.content)) result.content.push({ type: "text", text });
      else result.output += "\\n\\n" + text;
    },
    async "experimental.text.complete"({ sessionID }, { text }) {
      if (turns.has(sessionID)) turns.get(sessionID).answer = text;
    },
    async event({ event: { type, properties } }) {
      const id = properties?.sessionID;
      if (type === "session.error" && turns.has(id)) turns.get(id).error = properties.error;
      if (type === "session.compacted") await post("PostCompact", id);
      if (type === "session.idle") await endTurn(id);
      if (type === "permission.asked") {
        const { permission, patterns = [], metadata } = properties;
        const tool_input = { command: metadata?.command ?? patterns.join("; "), filePath: metadata?.filepath };
        await post("PermissionRequest", id, { tool_name: metadata?.command ? "bash" : permission, tool_input });
      }
    },
  };
};
`;
