import { operatorName } from "../../shared/names.js";
import { oneLine } from "../../shared/text.js";
import type { Ui } from "../ui.js";

/** No wake is typed for the operator, so a reminder for them rings. */
export function ringForReminders(ui: Ui): void {
  const { room, operator } = ui.team.site;
  room.listen(async (events) => {
    if (!events.some((event) => event.type === "reminder" && event.change === "fired" && event.member === operator.id))
      return;
    for (const { type, message } of events) {
      if (type !== "message" || message === null) continue;
      const { kind, text } = await room.messageWithId(message);
      if (kind !== "reminder") continue;
      const words = `Reminder: ${oneLine(text.slice(text.indexOf("\n")), 500)}`;
      ui.tell(words);
      ui.alerts.callOperator(operatorName, words);
    }
  });
}
