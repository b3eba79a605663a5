import { hookSecondsMax, proxyExemption, serverName } from "../connection.js";
import type { Launch, LaunchRequest } from "../provider.js";
import { hasOption, modelArgs, takeOption, withConversation } from "../user-args.js";

/** No `SessionStart`: it cannot be an HTTP hook, and a conversation cannot be resumed before its first prompt. */
const events = [
  "UserPromptSubmit",
  "PreToolUse",
  "PermissionRequest",
  "PostToolUse",
  "PostToolUseFailure",
  "Stop",
  "StopFailure",
  "PostCompact",
  "SessionEnd",
];

// biome-ignore lint/suspicious/noTemplateCurlyInString: Claude Code fills this in, so the ticket is in no file.
const headers = { Authorization: "Bearer ${AGENTMUX_TICKET}" };

export function launch(request: LaunchRequest): Launch {
  const { url, folder, briefing } = request;
  const hook = {
    type: "http",
    url: `${url}/hook`,
    timeout: hookSecondsMax,
    headers,
    allowedEnvVars: ["AGENTMUX_TICKET"],
  };
  const hooks = JSON.stringify({ hooks: Object.fromEntries(events.map((event) => [event, [{ hooks: [hook] }]])) });
  // It heeds only one `--settings`. If that is the user's, our hooks come as a plugin.
  const [hooksFile, ...hooksArgs] = hasOption(request.args, ["--settings"])
    ? [`${serverName}/hooks/hooks.json`, "--plugin-dir", `${folder}/${serverName}`]
    : ["settings.json", "--settings", `${folder}/settings.json`];
  const mcp = { mcpServers: { [serverName]: { type: "http", url: `${url}/mcp`, headers, alwaysLoad: true } } };
  const args = withConversation(request, {
    naming: ["--resume", "-r", "--session-id", "--from-pr", "--teleport"],
    switches: ["--continue", "-c", "--fork-session"],
  });
  const { values: userPrompts, rest } = takeOption(args, ["--append-system-prompt"]);
  return {
    args: [
      // The first two take many values, so they must not come last, where they would swallow a first prompt.
      ...["--mcp-config", `${folder}/mcp.json`],
      ...["--allowedTools", `mcp__${serverName}`],
      ...hooksArgs,
      ...["--append-system-prompt", [briefing, ...userPrompts].join("\n\n")],
      ...modelArgs(request),
      ...rest,
    ],
    env: {
      // The agent view has a prompt of its own, which starts other agents.
      CLAUDE_CODE_DISABLE_AGENT_VIEW: "1",
      // Turning the title off turns the status reports off with it.
      CLAUDE_CODE_DISABLE_TERMINAL_TITLE: "",
      ...proxyExemption(request.env),
    },
    files: { "mcp.json": JSON.stringify(mcp), [hooksFile]: hooks },
  };
}
