// Brings what goes wrong in the server before the operator. None of it ends a pane.
import type { Log } from "./log.js";
import type { Server } from "./server.js";

export function reportTroubles({ ui, team, thread }: Server, log: Log): void {
  log.level = () => team.site.settings.log_level;
  log.show = (text, isBug) => ui.tell(isBug ? `Internal error: ${text}. See: agentmux logs` : text, true);
  process.on("uncaughtException", (error) => console.error(error));
  thread.on("fault", (fault) => {
    console.warn(fault?.message ?? "The room saves again.");
    ui.alarm = fault && `not saving: ${fault.cause}`;
    ui.tell(fault?.message ?? "The room saves again.", fault !== undefined);
  });
}
