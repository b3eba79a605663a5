import { answerWhenBriefed, readClaudeStyleHook } from "../claude-style-hooks.js";
import type { Provider } from "../provider.js";
import { launch } from "./launch.js";
import { readScreen } from "./screen.js";

export const claude: Provider = {
  name: "claude",
  title: "Claude Code",
  programs: ["claude"],
  install: "npm install -g @anthropic-ai/claude-code",
  testedVersion: "2.1.358",
  hookCarriesMail: true,
  inboxPage: { bytes: Infinity, lines: Infinity },
  // A setting can turn its reports off.
  alwaysReports: false,
  keys: { submit: "\r", interrupt: ["\x1b"] },
  submitPauseMs: 0,
  launch,
  readScreen,
  readHook: readClaudeStyleHook,
  answerHook: answerWhenBriefed,
};
