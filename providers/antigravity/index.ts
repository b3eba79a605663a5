// Never run against the real program: written from published descriptions of it.
import type { Provider } from "../provider.js";
import { answerHook, readHook } from "./hooks.js";
import { launch, setup } from "./launch.js";
import { readScreen } from "./screen.js";

export const antigravity: Provider = {
  name: "antigravity",
  title: "Antigravity CLI",
  programs: ["agy"],
  needs: ["curl"],
  install: "curl -fsSL https://antigravity.google/cli/install.sh | bash",
  hookCarriesMail: false,
  // Its hook before a tool must say allow, ask or deny. None of them leaves the user's own rules in charge.
  lacksToolHooks: true,
  alwaysReports: false,
  keys: { submit: "\r", interrupt: ["\x1b"] },
  submitPauseMs: 200,
  setup,
  launch,
  readScreen,
  readHook,
  answerHook,
};
