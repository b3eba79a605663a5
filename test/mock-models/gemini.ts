// Enough of the Gemini API to run the real Gemini CLI offline.
import type { ServerResponse } from "node:http";
import { join } from "node:path";
import type { HomeOptions, MockOptions, Step, Turn } from "./mock.js";
import { dummyKey, openEvents, pacedText, sendJson, serve, textsOf, writeConfig } from "./mock.js";

/** Writes what lets Gemini CLI start at its prompt in `project`, and returns the variables that it needs. */
export function prepareHome(home: string, { url, project }: HomeOptions): Record<string, string> {
  writeConfig(join(home, ".gemini/settings.json"), {
    security: { auth: { selectedType: "gemini-api-key" } },
    general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
    privacy: { usageStatisticsEnabled: false },
  });
  writeConfig(join(home, ".gemini/trustedFolders.json"), { [project]: "TRUST_FOLDER" });
  return { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: dummyKey };
}

const statusNames = { 400: "INVALID_ARGUMENT", 401: "UNAUTHENTICATED", 429: "RESOURCE_EXHAUSTED" };

export function startMock(options: MockOptions) {
  return serve(
    {
      answerOther: (path) => (/generateContent/i.test(path) ? undefined : { totalTokens: 100 }),
      toTurn,
      sideStep,
      errorBody: (code, message) => ({ error: { code, message, status: statusNames[code] ?? "INTERNAL" } }),
      send,
    },
    options,
  );
}

function toTurn(raw): Turn {
  const fresh = raw.contents.slice(raw.contents.findLastIndex((content) => content.role === "model") + 1);
  const parts = fresh.flatMap((content) => content.parts ?? []);
  const results = parts.flatMap((part) => part.functionResponse?.response ?? []);
  return {
    system: textsOf(raw.systemInstruction?.parts).join("\n"),
    userTexts: textsOf(parts),
    toolResults: results.map((result) => String(result.output ?? result.error ?? JSON.stringify(result))),
    tools: (raw.tools ?? []).flatMap((group) => group.functionDeclarations ?? []).map((tool) => tool.name),
    raw,
  };
}

const isStream = (path: string) => path.includes(":streamGenerateContent");

/** Model routing, loop checks and summaries. Those that want JSON send a schema. */
function sideStep({ tools, raw }, path: string): Step | undefined {
  if (isStream(path) && tools.length > 0) return undefined;
  const schema = raw.generationConfig?.responseJsonSchema ?? raw.generationConfig?.responseSchema;
  return { text: schema ? JSON.stringify(sampleOf(schema)) : "Demo" };
}

function sampleOf(schema, key?: string) {
  if (schema.enum) return schema.enum.includes("user") ? "user" : schema.enum[0];
  const type = String(schema.type).toLowerCase();
  if (type === "object") {
    return Object.fromEntries(
      Object.entries(schema.properties ?? {}).map(([name, part]) => [name, sampleOf(part, name)]),
    );
  }
  if (type === "integer" || type === "number") return key === "complexity_score" ? 1 : 0;
  return { array: [], boolean: false }[type] ?? "mock";
}

function functionCallOf({ shell, write, mcp, tool }: Step) {
  if (shell) return { name: "run_shell_command", args: { command: shell } };
  if (write) return { name: "write_file", args: { file_path: write.path, content: write.content } };
  if (mcp) return { name: `mcp_${mcp.server}_${mcp.tool}`, args: mcp.args ?? {} };
  return tool && { name: tool.name, args: tool.input ?? {} };
}

async function send(response: ServerResponse, step: Step, _turn: Turn, path: string) {
  const reply = (part: object, finishReason?: string) => ({
    candidates: [{ index: 0, content: { role: "model", parts: [part] }, finishReason }],
    usageMetadata: { promptTokenCount: 100, candidatesTokenCount: 10, totalTokenCount: 110 },
  });
  if (!isStream(path)) return sendJson(response, 200, reply({ text: step.text }, "STOP"));
  const emit = openEvents(response);
  const functionCall = functionCallOf(step);
  if (!functionCall) for await (const text of pacedText(step, response)) emit(reply({ text }));
  emit(reply(functionCall ? { functionCall } : { text: "" }, "STOP"));
  response.end();
}
