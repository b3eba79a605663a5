// What is still to come: reminders and calls under way, and the capabilities that can be called.

import { lineOf } from "../../shared/command-line.js";
import { dayAndTime, oneLine } from "../../shared/text.js";
import { listOverlay } from "../overlays/widgets.js";
import { bold, colours, dim, type Line, plain } from "../spans.js";
import type { LiveView, WorkViews } from "./views.js";

interface Entry {
  readonly line: Line;
  /** The whole of it, for Enter. */
  readonly text: string;
  readonly removal?: string;
}

export function agendaView(views: WorkViews): LiveView {
  const { ui, room } = views;
  const { roster } = ui;
  let entries: Entry[] = [];

  async function load(): Promise<void> {
    const operator = ui.team.site.operator.id;
    const [reminders, calls, capabilities] = await Promise.all([
      room.remindersOf(operator),
      room.pendingCalls(),
      room.capabilities(),
    ]);
    entries = [
      ...reminders.map(({ id, from, to, text, dueAt, repeat }) => ({
        line: [
          bold(`R${id} `),
          plain(`${dayAndTime(dueAt)} `, colours.cyan),
          dim(repeat ? `(${repeat.words}) ` : ""),
          roster.named(to),
          plain(`: ${oneLine(text)}`),
        ],
        text: `R${id}, set by ${from} for ${to}\nNext: ${dayAndTime(dueAt)}${repeat ? `, then ${repeat.words}` : ""}\n\n${text}`,
        removal: `reminder cancel R${id}`,
      })),
      ...calls.map(({ id, caller, owner, capability, dueAt }) => ({
        line: [
          bold(`C${id} `),
          plain(`until ${dayAndTime(dueAt)} `, colours.yellow),
          roster.named(caller),
          plain(" waits for "),
          roster.named(owner),
          plain(`'s ${capability}`),
        ],
        text: `${caller} called ${owner}'s ${capability}. The call fails at ${dayAndTime(dueAt)} if it has no answer.`,
      })),
      ...capabilities.map(({ name, owner, description, schema, isAvailable }) => ({
        line: [
          bold(name),
          dim(" by "),
          roster.named(owner),
          dim(isAvailable ? "" : " (away)"),
          plain(`: ${description}`),
        ],
        text: `${name}, by ${owner}\n${description}\n\n${JSON.stringify(schema, null, 2)}`,
        removal: lineOf(["capability", "remove", name]),
      })),
    ];
    // Keeps the mark on the list when its last entry goes.
    overlay.scroll?.(0);
  }

  function key(name: string, index: number): boolean {
    const entry = entries[index];
    if (name === "q") ui.overlays.close();
    else if (name === "n")
      views.prompt("Remind: [@name] in 20m | at 17:00 | every 2h, then the text", (text) =>
        lineOf(["remind", "--", text]),
      );
    else if (name === "Enter" && entry) ui.dialogs.text("Agenda", entry.text);
    else if (name === "x" && entry?.removal) views.run(entry.removal);
    else return false;
    return true;
  }

  const overlay = listOverlay({
    title: "Agenda",
    hint: "n sets a reminder · x removes · Enter opens · q closes",
    isLasting: true,
    heading: () => (entries.length > 0 ? [] : [[dim("No reminders.")]]),
    items: () => entries.map(({ line }) => line),
    key,
  });
  return { overlay, load };
}
