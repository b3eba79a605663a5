// Gemini CLI takes servers and hooks only from its own folder. One extension serves every pane and every room.
import { hookSecondsMax, serverName } from "../connection.js";
import { installedHookCommand } from "../installed-hook.js";
import type { Environment, Setup } from "../provider.js";

export const geminiFolder = (env: Environment): string => `${env.GEMINI_CLI_HOME || env.HOME}/.gemini`;

const events = ["SessionStart", "BeforeAgent", "BeforeTool", "Notification", "AfterTool", "AfterAgent", "SessionEnd"];

export const setup: Setup = {
  notice:
    "This adds an extension to Gemini CLI and leaves its settings as they are. " +
    'When you run gemini outside agentmux, the extension has no room to reach, and gemini says "MCP issues detected".',
  files(env) {
    const server = { httpUrl: `\${AGENTMUX_URL}/mcp`, headers: { Authorization: `Bearer \${AGENTMUX_TICKET}` } };
    const manifest = { name: serverName, version: "1.0.0", mcpServers: { [serverName]: server } };
    const hook = (name: string, argument: string) => ({
      name,
      type: "command",
      command: installedHookCommand("gemini", argument),
      timeout: hookSecondsMax * 1000,
    });
    const hooks = Object.fromEntries(events.map((event) => [event, [{ hooks: [hook(serverName, event)] }]]));
    hooks.BeforeAgent!.unshift({ hooks: [hook(`${serverName}-briefing`, "brief")] });
    const folder = `${geminiFolder(env)}/extensions/${serverName}`;
    return {
      [`${folder}/gemini-extension.json`]: `${JSON.stringify(manifest, null, 2)}\n`,
      [`${folder}/hooks/hooks.json`]: `${JSON.stringify({ hooks }, null, 2)}\n`,
    };
  },
};
