import * as z from "zod";
import type { Reminder } from "../room/work/types.js";
import { taskTextMax } from "../shared/limits.js";
import { Refusal } from "../shared/refusal.js";
import { dayAndTime, oneLine, quoted, table } from "../shared/text.js";
import { atTerminal, defineCommand, forAnyone } from "./command.js";
import { nothing, text } from "./fields.js";

function whenWords({ dueAt, repeat }: Reminder): string {
  return `${dayAndTime(dueAt)}${repeat ? `, then ${repeat.words}` : ""}`;
}

const remind = defineCommand({
  ...forAnyone,
  name: "remind",
  summary: "Have a message delivered later, once or again and again, to yourself or another. It wakes like a mention.",
  positional: "<text...>",
  isProse: true,
  input: z.strictObject({
    text: z.string().max(taskTextMax).meta({
      description:
        "[@NAME] WHEN TEXT. WHEN is like: in 20m, at 17:00, tomorrow at 9, every 2h, every weekday at 9:30, cron 0 9 * * 1-5.",
    }),
    to: text("NAME", "Who is reminded. Default: you."),
    when: text("WHEN", "The time, if the text does not start with it."),
    zone: text("ZONE", "The time zone, such as Europe/Berlin. Default: the room's."),
  }),
  isRepeatable: true,
  async run({ room, caller, server }, { when, zone, ...input }) {
    const [opening = "", named] = /^\s*(?:me|(@(?!hourly|daily|weekly|monthly|yearly)\S+))\s+/i.exec(input.text) ?? [];
    const words = input.text.slice(opening.length);
    const { rest, ...schedule } = await server.work.scheduleOf(when ?? words, zone);
    if (when !== undefined && rest)
      throw new Refusal(`${quoted(rest)} in --when is no part of a time. See: help remind`, true);
    const to = input.to ?? named;
    return room.addReminder({ setter: caller.member.id, to, text: when === undefined ? rest : words, ...schedule });
  },
  show: (reminder) => `R${reminder.id} for ${reminder.to}, ${whenWords(reminder)}: ${oneLine(reminder.text, 60)}`,
});

const reminders = defineCommand({
  ...forAnyone,
  name: "reminders",
  summary: "List the reminders that you set or will get. The operator sees all.",
  input: nothing,
  run: async ({ room, caller }) => ({ reminders: await room.remindersOf(caller.member.id) }),
  show: ({ reminders }) =>
    table(
      reminders.map((each) => [
        `R${each.id}`,
        whenWords(each),
        each.from === each.to ? each.to : `${each.from} → ${each.to}`,
        oneLine(each.text, 100),
      ]),
    ) || "No reminders.",
});

const cancel = defineCommand({
  ...forAnyone,
  name: "reminder cancel",
  summary: "Cancel a reminder that you set or will get.",
  positional: "<reminder>",
  input: z.strictObject({ reminder: z.string().meta({ description: "Its id, such as R2." }) }),
  isRepeatable: true,
  run: ({ room, caller }, { reminder }) => room.cancelReminder({ actor: caller.member.id, reminder }),
  show: ({ id }) => `Cancelled R${id}.`,
});

const agenda = defineCommand({
  ...atTerminal,
  name: "agenda",
  summary: "Show the reminders, the capabilities and the calls under way, and change them with keys.",
  input: nothing,
  run: ({ ui }) => ui.workViews.agenda(),
});

export const reminderCommands = [remind, reminders, cancel, agenda];
