import { answerWhenBriefed } from "../claude-style-hooks.js";
import type { Provider } from "../provider.js";
import { readHook } from "./hooks.js";
import { launch } from "./launch.js";
import { readScreen } from "./screen.js";

export const grok: Provider = {
  name: "grok",
  title: "Grok Build",
  programs: ["grok"],
  needs: ["curl"],
  install: "npm install -g @xai-official/grok",
  testedVersion: "1.0.41",
  // It discards what a prompt hook adds.
  hookCarriesMail: false,
  alwaysReports: false,
  // Esc does not interrupt. Two Ctrl-Cs at the prompt exit.
  keys: { submit: "\r", interrupt: ["\x03"] },
  submitPauseMs: 0,
  launch,
  readScreen,
  readHook,
  answerHook: answerWhenBriefed,
};
