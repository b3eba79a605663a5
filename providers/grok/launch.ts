import { curlHook, hookSecondsMax, proxyExemption, serverName } from "../connection.js";
import type { Launch, LaunchRequest } from "../provider.js";
import { hasOption, modelArgs, takeOption, withConversation } from "../user-args.js";

const events = [
  "SessionStart",
  "UserPromptSubmit",
  "PreToolUse",
  "PostToolUse",
  "PostToolUseFailure",
  "Stop",
  "StopCancelled",
  "StopFailure",
  "PostCompact",
  "SessionEnd",
];

/** Grok never lists MCP tools to the model. */
const toolNote = `Call the ${serverName} tools through use_tool, with names such as ${serverName}__inbox and ${serverName}__say.`;

export function launch(request: LaunchRequest): Launch {
  if (hasOption(request.args, ["--agent"])) {
    throw new Error(
      "grok takes one --agent, and agentmux needs it to connect. Leave it out, and give the agent a role.",
    );
  }
  const args = withConversation(request, {
    naming: ["--resume", "-r", "--session-id", "-s"],
    switches: ["--continue", "-c", "--fork-session", "--restore-code"],
  });
  const { values: userRules, rest } = takeOption(args, ["--rules"]);
  return {
    args: [
      ...["--agent", `${request.folder}/agent.md`],
      ...["--allow", `MCPTool(${serverName}__*)`],
      `--rules=${[request.briefing, toolNote, ...userRules].join("\n\n")}`,
      ...modelArgs(request),
      ...rest,
    ],
    env: {
      // The dashboard opens on our prefix key, and has a prompt of its own that starts other agents.
      GROK_AGENT_DASHBOARD: "0",
      // Otherwise a stray Enter in its first dialog turns permission prompts off for good.
      GROK_DEFAULT_SELECTED_PERMISSION: request.env.GROK_DEFAULT_SELECTED_PERMISSION ?? "allow_once",
      ...proxyExemption(request.env),
    },
    files: { "agent.md": agentFile(request) },
  };
}

/** An agent definition is the one way to give it a server and hooks for a single launch. */
function agentFile(request: LaunchRequest): string {
  const server = { type: "http", url: `${request.url}/mcp`, bearer_token_env_var: "AGENTMUX_TICKET" };
  const hook = { type: "command", command: curlHook(request), timeout: hookSecondsMax };
  const fields = {
    name: serverName,
    description: "An agent in an agentmux room",
    mcpServers: [{ [serverName]: server }],
    hooks: Object.fromEntries(events.map((event) => [event, [{ hooks: [hook] }]])),
  };
  const frontMatter = Object.entries(fields).map(([key, value]) => `${key}: ${JSON.stringify(value)}\n`);
  return `---\n${frontMatter.join("")}---\n`;
}
