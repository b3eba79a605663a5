import { proxyExemption, serverName } from "../connection.js";
import { type Fields, fieldsOf } from "../payload.js";
import type { Launch, LaunchRequest } from "../provider.js";
import { modelArgs, withConversation } from "../user-args.js";
import { ownerVariable, pluginSource } from "./plugin.js";

/** OpenCode's own limit, a minute, is shorter than a wait for mail. */
const toolCallMsMax = 300_000;

/** Everything travels in one variable, which OpenCode lays over the user's settings. */
export function launch(request: LaunchRequest): Launch {
  const { url, folder, briefing, env } = request;
  const own = userConfig(env.OPENCODE_CONFIG_CONTENT);
  const headers = { Authorization: "Bearer {env:AGENTMUX_TICKET}" };
  const server = { type: "remote", url: `${url}/mcp`, oauth: false, timeout: toolCallMsMax, headers };
  const permission = typeof own.permission === "string" ? { "*": own.permission } : fieldsOf(own.permission);
  const config = {
    ...own,
    mcp: { ...fieldsOf(own.mcp), [serverName]: server },
    instructions: [own.instructions ?? [], `${folder}/briefing.md`].flat(),
    plugin: [own.plugin ?? [], `${folder}/plugin.mjs`].flat(),
    permission: { ...permission, [`${serverName}_*`]: "allow" },
  };
  return {
    args: [
      ...modelArgs(request),
      ...withConversation(request, { naming: ["--session", "-s"], switches: ["--continue", "-c", "--fork"] }),
    ],
    env: { OPENCODE_CONFIG_CONTENT: JSON.stringify(config), [ownerVariable]: "", ...proxyExemption(env) },
    files: { "briefing.md": briefing, "plugin.mjs": pluginSource },
  };
}

/** Dropping what we cannot read could drop the user's permission rules, so the launch fails instead. */
function userConfig(text: string | undefined): Fields {
  try {
    return fieldsOf(JSON.parse(text || "{}"));
  } catch {
    throw new Error("OPENCODE_CONFIG_CONTENT is not plain JSON, so agentmux cannot add to it. Correct it or unset it.");
  }
}
