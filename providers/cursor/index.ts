// Never run against the real program: written from published descriptions of it.
import type { Provider } from "../provider.js";
import { answerHook, readHook } from "./hooks.js";
import { launch, setup } from "./launch.js";
import { readScreen } from "./screen.js";

export const cursor: Provider = {
  name: "cursor",
  title: "Cursor CLI",
  // It also installs itself as `agent`, but so do other programs.
  programs: ["cursor-agent"],
  needs: ["curl"],
  install: "curl https://cursor.com/install -fsS | bash",
  hookCarriesMail: false,
  alwaysReports: false,
  keys: { submit: "\r", interrupt: ["\x03"] },
  submitPauseMs: 200,
  setup,
  launch,
  readScreen,
  readHook,
  answerHook,
};
