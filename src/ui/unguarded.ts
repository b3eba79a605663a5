// Tells the operator which agents cannot be stopped from editing out of turn.
import type { Seat } from "../agents/seat.js";
import type { Team } from "../agents/team.js";
import { remark } from "./console/shapes.js";
import type { Ui } from "./ui.js";

/** None where it cannot matter: with enforcement off, or for an agent that is alone in its checkout. */
export function unguardedSeats({ seats, site }: Team): Seat[] {
  if (site.settings.enforce === "off") return [];
  const hasCompany = (seat: Seat): boolean =>
    seats.some((other) => other !== seat && (other.agent ?? other).member?.checkout === seat.agent?.member.checkout);
  return seats.filter((seat) => seat.agent?.provider.lacksToolHooks && hasCompany(seat));
}

export function announceUnguarded(ui: Ui): void {
  const announced = new WeakSet<Seat>();
  ui.team.on("changed", () => {
    for (const seat of unguardedSeats(ui.team)) {
      if (announced.has(seat) || !ui.hasConsole) continue;
      announced.add(seat);
      const text = `${seat.name} is not guarded: its CLI has no pre-tool hook, so its edits cannot be refused`;
      ui.console.transcript.note(remark(Date.now(), text));
    }
  });
}
