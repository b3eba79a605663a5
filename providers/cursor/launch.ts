import { curlHook, hookSecondsMax, proxyExemption, serverName } from "../connection.js";
import { installedHookCommand, installedHookScript } from "../installed-hook.js";
import type { Environment, Launch, LaunchRequest, Setup } from "../provider.js";
import { modelArgs, withConversation } from "../user-args.js";

const events = [
  "sessionStart",
  "beforeSubmitPrompt",
  "preToolUse",
  "postToolUse",
  "postToolUseFailure",
  "preCompact",
  "sessionEnd",
];

const pluginFolder = (env: Environment): string => `${env.HOME}/.cursor/${serverName}-plugin`;

export const setup: Setup = {
  notice:
    "This adds a plugin that only agentmux loads, and one server to Cursor's mcp.json, which the editor reads too. " +
    "Outside agentmux the server has no room to reach, and Cursor lists it as failed.",
  files(env) {
    const hook = { command: installedHookCommand("cursor"), timeout: hookSecondsMax };
    const hooks = Object.fromEntries(events.map((event) => [event, [hook]]));
    // By default a stop hook may send it back five times in a whole conversation. Ours asks once a turn.
    const stop = [{ ...hook, loop_limit: null }];
    const manifest = { name: serverName, hooks: "./hooks/hooks.json" };
    return {
      [`${pluginFolder(env)}/.cursor-plugin/plugin.json`]: `${JSON.stringify(manifest, null, 2)}\n`,
      [`${pluginFolder(env)}/hooks/hooks.json`]: `${JSON.stringify({ version: 1, hooks: { ...hooks, stop } }, null, 2)}\n`,
    };
  },
  entries: (env) => [
    {
      file: `${env.HOME}/.cursor/mcp.json`,
      path: ["mcpServers", serverName],
      value: { url: `\${env:AGENTMUX_URL}/mcp`, headers: { Authorization: `Bearer \${env:AGENTMUX_TICKET}` } },
    },
  ],
};

/** The briefing goes through the session hook. */
export function launch(request: LaunchRequest): Launch {
  const hook = installedHookScript("cursor", request.folder, curlHook(request));
  return {
    args: [
      ...["--plugin-dir", pluginFolder(request.env)],
      ...modelArgs(request),
      ...withConversation(request, { naming: ["--resume"], switches: ["--continue"] }),
    ],
    env: { ...hook.env, ...proxyExemption(request.env) },
    files: hook.files,
  };
}
