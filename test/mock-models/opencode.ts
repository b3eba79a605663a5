// Runs the real OpenCode offline, with the mock as its only provider.
import { join } from "node:path";
import { serveChat } from "./chat-completions.js";
import { dummyKey, type HomeOptions, type MockOptions, type Step, writeConfig } from "./mock.js";

/** Writes what lets OpenCode start at its prompt, and returns the variables that it needs. */
export function prepareHome(home: string, { url }: HomeOptions): Record<string, string> {
  writeConfig(join(home, ".config/opencode/opencode.json"), {
    model: "mock/demo",
    small_model: "mock/demo",
    enabled_providers: ["mock"],
    autoupdate: false,
    share: "disabled",
    provider: {
      mock: {
        npm: "@ai-sdk/openai-compatible",
        name: "Mock",
        options: { baseURL: `${url}/v1`, apiKey: dummyKey },
        models: { demo: { name: "Demo Model", tool_call: true, limit: { context: 200_000, output: 8000 } } },
      },
    },
  });
  // Offline, the package install that it tries at start-up gives up at once.
  return { OPENCODE_DISABLE_MODELS_FETCH: "1", OPENCODE_DISABLE_LSP_DOWNLOAD: "1", npm_config_offline: "true" };
}

export function startMock(options: MockOptions) {
  return serveChat({ toolCall, sideStep: ({ tools }) => (tools.length === 0 ? { text: "Demo" } : undefined) }, options);
}

function toolCall({ shell, write, mcp, tool }: Step) {
  if (shell) return { name: "bash", input: { command: shell, description: "Run a command" } };
  if (write) return { name: "write", input: { filePath: write.path, content: write.content } };
  if (mcp) return { name: `${mcp.server}_${mcp.tool}`, input: mcp.args };
  return tool;
}
