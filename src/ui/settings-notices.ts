// Tells the operator when the settings have changed, and why a change is not in force.
import { homedir } from "node:os";
import { settingsProblem } from "../commands/bindings.js";
import { commands } from "../commands/table.js";
import { clockTime, oneLine } from "../shared/text.js";
import { colours, labelled, plain } from "./spans.js";
import type { Ui } from "./ui.js";

/** With short paths, so that the cause fits the status line. */
export function settingsNotice({ team }: Ui): string | undefined {
  const { config } = team.site;
  return settingsProblem(config, commands)
    ?.replaceAll(`${config.checkout}/`, "")
    .replaceAll(`${homedir()}/`, "~/")
    .replace("agentmux trust", "/trust");
}

export function announceSettings(ui: Ui): void {
  const problem = settingsNotice(ui);
  ui.tell(problem ?? "The settings are reloaded.", problem !== undefined);
  if (!problem || !ui.hasConsole) return;
  const label = plain(`${clockTime(Date.now())} ! `, colours.yellow);
  ui.console.transcript.note((width) => labelled(label, [plain(oneLine(problem, 1000), colours.yellow)], width));
}
