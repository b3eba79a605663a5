import { answerClaudeStyleHook, readClaudeStyleHook } from "../claude-style-hooks.js";
import { serverName } from "../connection.js";
import type { Provider } from "../provider.js";
import type { ToolNames } from "../tool-use.js";
import { launch } from "./launch.js";
import { readScreen } from "./screen.js";

const tools: ToolNames = {
  ourPrefix: `${serverName}_`,
  shells: ["bash"],
  editors: ["write", "edit", "multiedit", "patch", "apply_patch"],
};

export const opencode: Provider = {
  name: "opencode",
  title: "OpenCode",
  programs: ["opencode"],
  install: "npm install -g opencode-ai",
  testedVersion: "1.19.5",
  hookCarriesMail: true,
  alwaysReports: false,
  keys: { submit: "\r", interrupt: ["\x1b", "\x1b"] },
  submitPauseMs: 0,
  launch,
  readScreen,
  readHook: (payload) => readClaudeStyleHook(payload, tools),
  answerHook: answerClaudeStyleHook,
};
