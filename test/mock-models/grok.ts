// Runs the real Grok Build offline, with the mock as a custom model.
import { join } from "node:path";
import { stringify } from "smol-toml";
import { serveChat } from "./chat-completions.js";
import { dummyKey, type HomeOptions, type MockOptions, type Step, type Turn, writeConfig } from "./mock.js";

/** Writes what lets Grok Build start at its prompt in `project`, and returns the variables that it needs. */
export function prepareHome(home: string, { url, project }: HomeOptions): Record<string, string> {
  const demo = { model: "demo", name: "Demo Model", base_url: `${url}/v1`, api_key: dummyKey };
  const config = {
    models: { default: "demo" },
    model: { demo: { ...demo, context_window: 200_000, max_retries: 2 } },
    features: { remote_fetch: false },
  };
  writeConfig(join(home, ".grok/config.toml"), `${stringify(config)}\n`);
  writeConfig(
    join(home, ".grok/trusted_folders.toml"),
    stringify({ folders: { [project]: { trusted: true, decided_at: 1 } } }),
  );
  return { GROK_DISABLE_AUTOUPDATER: "1", GROK_TELEMETRY_ENABLED: "0", GROK_SESSION_RECAP: "0" };
}

/** A turn's `tools` never lists an MCP tool: Grok calls them all through `use_tool`. */
export function startMock(options: MockOptions) {
  return serveChat({ toolCall, sideStep: (turn) => sideStep(turn, options.suggestion) }, options);
}

function toolCall({ shell, write, mcp, tool }: Step) {
  if (shell) return { name: "run_terminal_command", input: { command: shell, description: "Run a command" } };
  if (write) return { name: "write", input: { file_path: write.path, content: write.content } };
  if (mcp) return { name: "use_tool", input: { tool_name: `${mcp.server}__${mcp.tool}`, tool_input: mcp.args ?? {} } };
  return tool;
}

/** The first title has a tool of its own. A turn's summary replays the conversation with one more reminder. */
function sideStep({ system, tools, userTexts }: Turn, suggestion = ""): Step | undefined {
  if (tools.includes("session_title"))
    return { tool: { name: "session_title", input: { session_title: "Demo task" } } };
  if (tools.length === 0) return { text: system.startsWith("You predict the next line") ? suggestion : "Demo task" };
  const isSummary = userTexts.at(-1)?.startsWith("<system-reminder>Write an ultra-short dashboard line");
  return isSummary ? { text: "Demo task" } : undefined;
}
