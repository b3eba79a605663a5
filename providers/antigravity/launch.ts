import { curlHook, hookSecondsMax, serverName } from "../connection.js";
import { installedHookCommand, installedHookScript } from "../installed-hook.js";
import type { Launch, LaunchRequest, Setup } from "../provider.js";
import { modelArgs, withConversation } from "../user-args.js";

const events = ["SessionStart", "PreInvocation", "Stop"];

export const setup: Setup = {
  notice:
    "This adds one server to Antigravity's mcp_config.json and one group of hooks to its hooks.json. " +
    "Outside agentmux the hooks do nothing, and Antigravity lists the server as failed.",
  files: () => ({}),
  entries(env) {
    const folder = `${env.HOME}/.gemini/config`;
    // It fills in no variables, so a fixed address cannot serve every room. The stdio bridge inherits them.
    const server = { command: "sh", args: ["-c", '[ -n "$AGENTMUX_URL" ] && exec agentmux mcp'] };
    const hooks = events.map((event) => [
      event,
      [{ type: "command", command: installedHookCommand("antigravity", event), timeout: hookSecondsMax }],
    ]);
    return [
      { file: `${folder}/mcp_config.json`, path: ["mcpServers", serverName], value: server },
      { file: `${folder}/hooks.json`, path: [serverName], value: Object.fromEntries(hooks) },
    ];
  },
};

/** The briefing goes through the session hook. */
export function launch(request: LaunchRequest): Launch {
  // Its payloads do not name their event.
  const script = `{ printf '{"event":"%s","payload":' "$1"; cat; printf '}'; } | ${curlHook(request)}`;
  return {
    args: [
      ...modelArgs(request),
      ...withConversation(request, { naming: ["--conversation"], switches: ["--continue", "-c"] }),
    ],
    ...installedHookScript("antigravity", request.folder, script),
  };
}
