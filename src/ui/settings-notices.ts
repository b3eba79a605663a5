// Tells the operator when the settings have changed, and why a change is not in force.
import { homedir } from "node:os";
import { settingsProblem } from "../commands/bindings.js";
import { commands } from "../commands/table.js";
import { oneLine } from "../shared/text.js";
import { warning } from "./console/shapes.js";
import { colours, plain } from "./spans.js";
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
  ui.console.transcript.note(warning(Date.now(), [plain(oneLine(problem, 1000), colours.yellow)]));
}
