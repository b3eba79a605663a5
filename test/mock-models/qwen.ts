// Runs the real Qwen Code offline. agentmux has no code for this CLI: it stands for any that a user adds.
import { join } from "node:path";
import { serveChat } from "./chat-completions.js";
import { dummyKey, type HomeOptions, type MockOptions, type Step, type Turn, writeConfig } from "./mock.js";

/** Writes what lets Qwen Code start at its prompt, and returns the variables that it needs. */
export function prepareHome(home: string, { url }: HomeOptions): Record<string, string> {
  writeConfig(join(home, ".qwen/settings.json"), {
    security: { auth: { selectedType: "openai" } },
    general: { enableAutoUpdate: false },
    privacy: { usageStatisticsEnabled: false },
    memory: { enableManagedAutoMemory: false },
  });
  return { OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: dummyKey, OPENAI_MODEL: "demo" };
}

export function startMock(options: MockOptions) {
  return serveChat({ toolCall, sideStep }, options);
}

function toolCall({ shell, write, mcp, tool }: Step) {
  if (shell) return { name: "run_shell_command", input: { command: shell, is_background: false } };
  if (write) return { name: "write_file", input: { file_path: write.path, content: write.content } };
  if (mcp) return { name: `mcp__${mcp.server}__${mcp.tool}`, input: mcp.args };
  return tool;
}

function sideStep({ tools, userTexts }: Turn): Step | undefined {
  const isSuggestion = userTexts.some((text) => text.includes("[SUGGESTION MODE"));
  return isSuggestion || !tools.includes("run_shell_command") ? { text: "" } : undefined;
}
