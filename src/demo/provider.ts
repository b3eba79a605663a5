// The demo's stand-in for an agent CLI, as a provider like any other.
import { answerClaudeStyleHook, readClaudeStyleHook } from "../../providers/claude-style-hooks.js";
import type { Provider } from "../../providers/provider.js";
import { builtFile } from "../shared/build.js";

export const scriptedProvider: Provider = {
  name: "scripted",
  title: "Scripted agent",
  programs: [process.execPath],
  install: "",
  hookCarriesMail: true,
  alwaysReports: true,
  keys: { submit: "\r", interrupt: ["\x1b"] },
  submitPauseMs: 0,
  launch: ({ args }) => ({ args: [builtFile("scripted-agent.js"), ...args] }),
  readScreen({ rows, cursor }) {
    const first = rows.findLastIndex((row, y) => y <= cursor.y && row.startsWith("❯"));
    if (first < 0 || !cursor.isVisible) return { state: "unknown", evidence: "no prompt" };
    const prompt = rows
      .slice(first, cursor.y + 1)
      .join("\n")
      .slice(1)
      .trim();
    return prompt
      ? { state: "draft", evidence: "text in the prompt", prompt }
      : { state: "idle", evidence: "an empty prompt", prompt };
  },
  readHook: readClaudeStyleHook,
  answerHook: answerClaudeStyleHook,
};
