import { curlHook, hookSecondsMax, proxyExemption, serverName } from "../connection.js";
import type { Launch, LaunchRequest, Setup } from "../provider.js";
import { modelArgs, withConversation } from "../user-args.js";

const events = ["sessionStart", "beforeSubmitPrompt", "preToolUse", "postToolUse", "stop", "sessionEnd"];

export const setup: Setup = {
  notice:
    "This adds one server to Cursor's mcp.json, which the editor reads too. " +
    "Outside agentmux the server has no room to reach, and Cursor lists it as failed.",
  files: () => ({}),
  entries: (env) => [
    {
      file: `${env.HOME}/.cursor/mcp.json`,
      path: ["mcpServers", serverName],
      value: { url: `\${env:AGENTMUX_URL}/mcp`, headers: { Authorization: `Bearer \${env:AGENTMUX_TICKET}` } },
    },
  ],
};

/** The hooks come as a plugin for this launch, and the briefing goes through the session hook. */
export function launch(request: LaunchRequest): Launch {
  const hook = { command: curlHook(request), timeout: hookSecondsMax };
  const hooks = Object.fromEntries(events.map((event) => [event, [hook]]));
  return {
    args: [
      ...["--plugin-dir", `${request.folder}/plugin`],
      ...modelArgs(request),
      ...withConversation(request, { naming: ["--resume"], switches: ["--continue"] }),
    ],
    env: proxyExemption(request.env),
    files: {
      "plugin/.cursor-plugin/plugin.json": JSON.stringify({ name: serverName, hooks: "./hooks/hooks.json" }),
      "plugin/hooks/hooks.json": JSON.stringify({ version: 1, hooks }),
    },
  };
}
