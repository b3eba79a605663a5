// Tells the operator when the settings have changed, and why a change is not in force.
import { homedir } from "node:os";
import { clockTime, oneLine } from "../shared/text.js";
import { bindingProblems } from "./bindings.js";
import { colours, labelled, plain } from "./spans.js";
import type { Ui } from "./ui.js";

/** With short paths, so that the cause fits the status line. */
export function settingsProblem({ team }: Ui): string | undefined {
  const { problem, checkout, settings } = team.site.config;
  const short = problem?.replaceAll(`${checkout}/`, "").replaceAll(`${homedir()}/`, "~/");
  return short?.replace("agentmux trust", "/trust") ?? bindingProblems(settings)[0];
}

export function announceSettings(ui: Ui): void {
  const problem = settingsProblem(ui);
  ui.tell(problem ?? "The settings are reloaded.", problem !== undefined);
  if (!problem || !ui.hasConsole) return;
  const label = plain(`${clockTime(Date.now())} ! `, colours.yellow);
  ui.console.transcript.note((width) => labelled(label, [plain(oneLine(problem, 1000), colours.yellow)], width));
}
