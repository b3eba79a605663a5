import * as z from "zod";
import type { Seat } from "../agents/seat.js";
import type { Team } from "../agents/team.js";
import type { DeliveryFigures, Profile } from "../room/work/types.js";
import { lineCharsMax, waitingCountedMax } from "../shared/limits.js";
import { checkedName } from "../shared/names.js";
import { Refusal } from "../shared/refusal.js";
import { counted, oneLine, table } from "../shared/text.js";
import { taskLine } from "../shared/texts/task-text.js";
import { atTerminal, defineCommand, forAnyone, forOperator } from "./command.js";
import { list, nothing } from "./fields.js";
import { whose } from "./people.js";

const member = z.string().meta({ description: "A member's name." });
const line = (description: string) => z.string().max(lineCharsMax).optional().meta({ description, value: "TEXT" });

function seatOf(team: Team, id: number): Seat | undefined {
  return team.seats.find((seat) => (seat.agent?.member ?? seat.member)?.id === id);
}

export function figuresText({ delivered, acked, waiting, failed, wakesInLastHour }: DeliveryFigures): string {
  return `${delivered} delivered, ${acked} acked, ${waiting}${waiting + failed >= waitingCountedMax ? "+" : ""} waiting, ${failed} failed; ${counted(wakesInLastHour, "wake")} in the last hour`;
}

function profileRows({ name, presence, description, task, tags }: Profile): string[][] {
  const rows = [
    [name, presence],
    ["about", description ?? ""],
    ["works on", task ?? ""],
    ["tags", tags.map((tag) => `@${tag}`).join(" ")],
  ];
  return rows.filter(([, value]) => value);
}

export const who = defineCommand({
  ...forAnyone,
  name: "who",
  summary: "List the members, what each is doing, and who holds the stick.",
  input: nothing,
  tool: [],
  async run({ room, team, caller }) {
    const [members, sticks, guests] = await Promise.all([room.profiles(), room.sticks(), room.guests()]);
    const described = members.map(({ id, name, kind, provider, presence, description, task, tags }) => {
      const seat = seatOf(team, id);
      const waits = sticks.some(({ queue }) => queue.includes(name));
      const stick = sticks.some(({ holder }) => holder === name) ? "holds" : waits ? "waits" : null;
      const state = kind === "agent" || seat?.state === "exited" ? (seat?.state ?? null) : null;
      // What is not set is left out, since models read this.
      const profile = { ...(description && { description }), ...(task && { task }), ...(tags.length > 0 && { tags }) };
      const guest = guests.find((each) => each.name === name);
      const invited = guest && { invited: whose(guest) };
      return { name, kind, provider, role: seat?.agent?.role ?? null, state, stick, presence, ...profile, ...invited };
    });
    return { you: caller.member.name, members: described };
  },
  show: ({ members }) =>
    table(
      members.map(({ name, kind, provider, role, state, stick, presence, description, task, tags = [], invited }) => [
        name,
        [kind === "operator" ? "human" : (provider ?? invited ?? kind), role].filter(Boolean).join(", "),
        presence === "offline" ? presence : (state ?? ""),
        [
          stick && (stick === "holds" ? "holds the stick" : "waits for the stick"),
          task && `on ${oneLine(task, 60)}`,
          tags.map((tag) => `@${tag}`).join(" "),
          description && oneLine(description, 80),
        ]
          .filter(Boolean)
          .join(" · "),
      ]),
    ),
});

const show = defineCommand({
  ...forAnyone,
  name: "member show",
  summary: "Print a member's description, tags, tasks and delivery figures.",
  positional: "[member]",
  input: z.strictObject({ member: member.optional().meta({ description: "Default: you." }) }),
  async run({ room, caller }, { member }) {
    const { id } = member === undefined ? caller.member : await room.memberEverNamed(member);
    const [profile, deliveries, tasks] = await Promise.all([
      room.profileOf(id),
      room.deliveryFigures(id),
      room.openTasksOf(id),
    ]);
    return { ...profile, deliveries, tasks };
  },
  show: ({ deliveries, tasks, ...profile }) =>
    table([
      ...profileRows(profile),
      ["mail", figuresText(deliveries)],
      ...tasks.map((task, at) => [at === 0 ? "tasks" : "", taskLine(task)]),
    ]),
});

const set = defineCommand({
  ...forAnyone,
  name: "member set",
  summary: "Say what you are good for and what you work on, and take tags. @TAG reaches all who have it.",
  positional: "[member]",
  input: z.strictObject({
    member: member.optional().meta({ description: "Default: you. The operator may name anyone." }),
    description: line("What the member is good for. An empty text clears it."),
    task: line("What it works on. Default: the task that it claimed last."),
    tag: list("TAG", "Add a tag."),
    untag: list("TAG", "Take a tag off."),
  }),
  run: ({ room, caller }, change) => room.setProfile({ actor: caller.member.id, ...change }),
  show: (profile) =>
    profileRows(profile)
      .map((row) => row.join(": "))
      .join(" · "),
});

const rename = defineCommand({
  ...forOperator,
  name: "member rename",
  summary: "Give a member another name. Its messages, tasks and mail go with it.",
  positional: "<member> <name>",
  input: z.strictObject({ member, name: z.string() }),
  async run({ room, team }, input) {
    const { id, kind } = await room.memberEverNamed(input.member);
    if (kind === "operator")
      throw new Refusal("The operator keeps that name, by which agents know whose word is an order.");
    const seat = seatOf(team, id);
    if (seat) return team.rename(seat, input.name);
    const name = checkedName(input.name);
    if (team.names.includes(name)) throw new Refusal(`The name "${name}" is taken. Choose another.`);
    await room.rename({ member: id, name });
    team.site.tickets.replace((holder) => (holder.member.id === id ? { member: { ...holder.member, name } } : holder));
  },
});

const remove = defineCommand({
  ...forOperator,
  name: "member remove",
  summary: "Put a member out of the room, closing its pane. Its messages stay, and its tasks go back on the board.",
  positional: "<member>",
  input: z.strictObject({ member }),
  async run({ room, team, ui }, input) {
    const { id, name, kind } = await room.memberEverNamed(input.member);
    // First, since closing the last pane ends the room.
    await room.removeMember(id);
    const seat = seatOf(team, id);
    if (seat) await ui.opener.close(ui.workspace.tileFor(seat.name));
    if (kind === "outside") team.site.tickets.replace((holder) => (holder.member.id === id ? undefined : holder));
    return { name };
  },
  show: ({ name }) => `Removed ${name}. Its messages stay.`,
});

const members = defineCommand({
  ...atTerminal,
  name: "members",
  summary: "Show the members with their tasks, tags and delivery figures, and change them with keys.",
  input: nothing,
  run: ({ ui }) => ui.workViews.members(),
});

export const memberCommands = [show, set, rename, remove, members];
