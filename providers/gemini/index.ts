import type { Provider } from "../provider.js";
import { geminiFolder, setup } from "./extension.js";
import { answerHook, readHook } from "./hooks.js";
import { launch } from "./launch.js";
import { readScreen } from "./screen.js";

export const gemini: Provider = {
  name: "gemini",
  title: "Gemini CLI",
  programs: ["gemini"],
  needs: ["curl"],
  install: "npm install -g @google/gemini-cli",
  testedVersion: "0.72.0",
  hookCarriesMail: true,
  // It cuts a result at 40,000 characters, and takes the fifth equal call in a row for a loop.
  inboxPage: { bytes: 32_000, lines: Infinity },
  alwaysReports: false,
  resumesLate: true,
  needsFocus: true,
  keys: { submit: "\r", interrupt: ["\x1b"] },
  // A timer turns an Enter soon after a paste into a new line.
  submitPauseMs: 150,
  setup,
  settingsFile: (env) => `${geminiFolder(env)}/settings.json`,
  launch,
  readScreen,
  readHook,
  answerHook,
};
