import { answerClaudeStyleHook, readClaudeStyleHook } from "../claude-style-hooks.js";
import type { Provider } from "../provider.js";
import { launch } from "./launch.js";
import { readScreen } from "./screen.js";

export const codex: Provider = {
  name: "codex",
  title: "Codex CLI",
  programs: ["codex"],
  needs: ["curl"],
  install: "npm install -g @openai/codex",
  testedVersion: "0.177.3",
  hookCarriesMail: true,
  inboxPage: { bytes: Infinity, lines: Infinity },
  alwaysReports: true,
  // Tab submits like Enter, but a dialog that has just opened ignores it where Enter would approve.
  keys: { submit: "\t", interrupt: ["\x1b"] },
  submitPauseMs: 0,
  launch,
  readScreen,
  readHook: readClaudeStyleHook,
  answerHook: answerClaudeStyleHook,
};
