import fc from "fast-check";
import { expect, test } from "vitest";
import { builtInProviders } from "../../providers/index.js";
import { providerNamed } from "./screens.js";

const read = (name, hook_event_name, fields) => providerNamed(name).readHook({ hook_event_name, ...fields });
const patch =
  "*** Begin Patch\n*** Update File: a.ts\n*** Move to: b c.ts\n+*** Add File: quoted\n*** Delete File: d.ts\n";

test.each([
  [
    "claude",
    "PreToolUse",
    { tool_name: "Edit", tool_input: { file_path: "a" }, cwd: "/p" },
    { paths: ["a"], cwd: "/p" },
  ],
  ["claude", "PreToolUse", { tool_name: "Read", tool_input: { file_path: "a" } }, {}],
  ["claude", "PreToolUse", { tool_name: "mcp__agentmux__say" }, { isOurs: true }],
  [
    "codex",
    "PreToolUse",
    { tool_name: "apply_patch", tool_input: { command: patch } },
    { paths: ["a.ts", "b c.ts", "d.ts"] },
  ],
  ["codex", "PermissionRequest", { tool_name: "Bash", tool_input: { command: "ls" } }, { command: "ls" }],
  ["gemini", "BeforeTool", { tool_name: "replace", tool_input: { file_path: "a" } }, { paths: ["a"] }],
  ["gemini", "AfterTool", { tool_name: "mcp_agentmux_inbox" }, { isOurs: true }],
  ["opencode", "PreToolUse", { tool_name: "write", tool_input: { filePath: "a" } }, { paths: ["a"] }],
  ["grok", "PreToolUse", { toolName: "run_terminal_command", toolInput: { command: "ls" } }, { command: "ls" }],
  ["cursor", "preToolUse", { tool_name: "Write", tool_input: { path: "a" } }, { paths: ["a"] }],
])("%s %s names the tool in %j", (name, event, fields, tool) => {
  expect(read(name, event, fields).tool).toEqual({ name: fields.tool_name ?? fields.toolName, isOurs: false, ...tool });
});

test.each([
  [
    "claude",
    "StopFailure",
    { error: "rate_limit", last_assistant_message: "No" },
    { type: "abort", error: "No", isLimit: true },
  ],
  ["codex", "Interrupt", { session_id: "s1" }, { type: "abort", isLimit: false, conversation: "s1" }],
  ["codex", "SessionStart", { source: "resume", session_id: "--yolo" }, { type: "session", isFresh: false }],
  ["gemini", "AfterAgent", { prompt_response: "[no response text]" }, { type: "stop", answer: "" }],
  ["grok", "Stop", { lastAssistantMessage: "Hi" }, { type: "stop", answer: "Hi" }],
  ["grok", "Stop", { reason: "shutdown" }, undefined],
  ["grok", "StopCancelled", {}, { type: "abort", isLimit: false }],
  ["claude", "PostToolUseFailure", { tool_name: "Bash", is_interrupt: true }, undefined],
  ["cursor", "postToolUseFailure", { tool_name: "Shell", failure_type: "permission_denied" }, undefined],
  ["cursor", "preCompact", {}, { type: "compacted" }],
])("%s %s %j", (name, event, fields, expected) => {
  expect(read(name, event, fields)).toEqual(expected);
});

test.each([
  ["claude", { agent_id: "a", session_id: "s", tool_name: "Bash" }],
  ["grok", { subagentType: "explore", sessionId: "s", toolName: "Bash" }],
])("of a %s subagent's hooks, only the tool calls count", (name, fields) => {
  for (const event of ["UserPromptSubmit", "Stop", "SessionEnd"]) {
    expect(read(name, event, { ...fields, prompt: "look" })).toBeUndefined();
  }
  expect(read(name, "PreToolUse", fields)).toEqual({ type: "before-tool", isSubagent: true, tool: expect.anything() });
});

test.each([
  ["claude", "PostToolUseFailure", { hookSpecificOutput: { hookEventName: "PostToolUseFailure" } }],
  ["grok", "PostToolUseFailure", { hookSpecificOutput: { hookEventName: "PostToolUseFailure" } }],
  ["cursor", "postToolUseFailure", { additional_context: "Steer." }],
])("%s ends a failed tool call with %s, and takes a steer there", (name, hook, answer) => {
  const event = read(name, hook, { tool_name: "Bash", toolName: "Bash" });
  expect(event.type).toBe("after-tool");
  expect(providerNamed(name).answerHook(event, { context: "Steer." })).toMatchObject(answer);
});

test.each(builtInProviders)("$name can be sent back from a stop", (provider) => {
  expect(JSON.stringify(provider.answerHook({ type: "stop", answer: "" }, { refusal: "Pass it." }))).toContain(
    "Pass it.",
  );
});

test("Antigravity tells its own stop from a usage limit", () => {
  const stop = (payload) => providerNamed("antigravity").readHook({ event: "Stop", payload });
  expect(stop({ terminationReason: "NO_TOOL_CALL", error: "" })).toEqual({ type: "stop", answer: "" });
  expect(stop({ terminationReason: "error", error: "Out of quota" })).toMatchObject({ type: "abort", isLimit: true });
});

test.each(builtInProviders)("$name takes any payload without throwing", (provider) => {
  const events = fc.constantFrom("PreToolUse", "BeforeTool", "preToolUse", "Notification", "Stop", "AfterAgent");
  const tools = fc.constantFrom("Bash", "apply_patch", "write", "replace", "Write");
  const any = fc.jsonValue();
  const shaped = fc.record({
    hook_event_name: events,
    tool_name: tools,
    toolName: tools,
    tool_input: any,
    toolInput: any,
  });
  fc.assert(
    fc.property(fc.oneof(any, shaped), (payload) => void provider.readHook(payload)),
    { seed: 1 },
  );
});

test.each(builtInProviders.filter((provider) => !provider.lacksToolHooks))(
  "$name can refuse a tool, and never approves one",
  (provider) => {
    const tool = { name: "Write", isOurs: false };
    expect(JSON.stringify(provider.answerHook({ type: "before-tool", tool }, { refusal: "Wait." }))).toMatch(
      /"deny".*Wait\./,
    );
    for (const type of ["before-tool", "permission"]) expect(provider.answerHook({ type, tool }, {})).toEqual({});
  },
);
