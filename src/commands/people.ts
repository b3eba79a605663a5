// Invites, and the people and agents that came by them.

import * as z from "zod";
import type { Guest } from "../room/guests/guests.js";
import { dayMs, periodMs } from "../shared/durations.js";
import { inviteDaysMax, outsideMembersMax } from "../shared/limits.js";
import { guestRoles } from "../shared/network/roles.js";
import { Refusal } from "../shared/refusal.js";
import { counted, dayAndTime, quoted, table } from "../shared/text.js";
import { defineCommand, forAnyone, forOperator, type ServerContext } from "./command.js";
import { nothing, text } from "./fields.js";

const member = z.string().meta({ description: "One who came by an invite." });
const role = z.enum(guestRoles);

function lifeMs(spelling: string): number {
  const ms = periodMs(spelling);
  if (ms && ms <= inviteDaysMax * dayMs) return ms;
  throw new Refusal(
    `An invite cannot last ${quoted(spelling)}. Give a time like 30m, 2h or 7d, up to ${inviteDaysMax}d.`,
    true,
  );
}

/** The console wraps a link, which makes it hard to select. */
export function offerLink({ ui, isFromScreen }: ServerContext, link: string): void {
  if (!isFromScreen) return;
  ui.copying.copy(link);
  ui.tell("Copied to the clipboard.");
}

const invite = defineCommand({
  ...forOperator,
  name: "invite",
  summary: "Make a link by which a teammate or an agent joins the room.",
  input: z.strictObject({
    role: role.default("member").meta({ description: "Default: member.", value: "ROLE" }),
    expires: z.string().default("24h").meta({ description: "Such as 30m or 7d. Default: 24h.", value: "TIME" }),
    uses: z.int().min(1).max(outsideMembersMax).default(1).meta({ description: "How many may join. Default: 1." }),
    for: text("NAME", "Only for agents, which belong to this teammate. By default an agent is yours."),
  }),
  async run(context, { role, expires, uses, for: owner }) {
    const { server, caller } = context;
    const lastsMs = lifeMs(expires);
    const made = await (await server.gate.open()).invite({ actor: caller.member.id, role, owner, lastsMs, uses });
    offerLink(context, owner === undefined ? made.link : made.snippet);
    return made;
  },
  show: ({ id, role, uses, expiresAt, link, snippet, isShared, by, for: owner }) =>
    [
      `Invite ${id}: ${counted(uses, role)}, until ${dayAndTime(expiresAt)}. It is shown only this once.`,
      ...(owner === by ? [`For a person:\n  ${link}`] : []),
      ...(role === "viewer" ? [] : ["To host agents on their own machine, they run: agentmux join LINK claude"]),
      `To paste to an agent:\n  ${snippet}`,
      ...(isShared ? [] : ["It works on this machine and through an ssh tunnel. For others, first run: share ADDRESS"]),
    ].join("\n\n"),
});

const invites = defineCommand({
  ...forOperator,
  name: "invites",
  summary: "List the invites that can still be used.",
  input: nothing,
  run: async ({ room }) => ({ invites: await room.invites() }),
  show: ({ invites }) =>
    table(
      invites.map(({ id, role, usesLeft, expiresAt, by, for: owner }) => [
        ...[`${id}`, role, `${counted(usesLeft, "use")} left`, `until ${dayAndTime(expiresAt)}`],
        `by ${by}${owner === by ? "" : ` for ${owner}`}`,
      ]),
    ) || "No open invites. Make one with: invite",
});

const revokeInvite = defineCommand({
  ...forOperator,
  name: "invite revoke",
  summary: "End an invite. Those who have joined with it stay.",
  positional: "<id>",
  input: z.strictObject({ id: z.int().min(1).meta({ description: "Its number, from invites." }) }),
  run: ({ room }, { id }) => room.revokeInvite(id),
  show: ({ id }) => `Invite ${id} is revoked.`,
});

export const whose = ({ owner }: Pick<Guest, "owner">): string => (owner ? `${owner}'s agent` : "teammate");

const people = defineCommand({
  ...forAnyone,
  name: "people",
  summary: "List the teammates and agents that came by an invite, with their roles.",
  input: nothing,
  run: async ({ room }) => ({ people: await room.guests() }),
  show: ({ people }) =>
    table(people.map((guest) => [guest.name, whose(guest), guest.role, guest.isOnline ? "" : "offline"])) ||
    "Nobody has come by an invite.",
});

const setRole = defineCommand({
  ...forOperator,
  name: "member role",
  summary: "Change an invited member's role. Their agents can do no more than they.",
  positional: "<member> <role>",
  input: z.strictObject({ member, role }),
  run: ({ room, caller }, { member: name, role }) => room.setRole({ actor: caller.member.id, name, role }),
  show: ({ name, role }) => `${name} has the role ${role} now.`,
});

const assign = defineCommand({
  ...forOperator,
  name: "member assign",
  summary: "Give an invited agent to another person.",
  positional: "<member> <owner>",
  input: z.strictObject({ member, owner: z.string().meta({ description: "A teammate, or operator." }) }),
  run: ({ room, caller }, { member: name, owner }) => room.setOwner({ actor: caller.member.id, name, owner }),
  show: (agent) => `${agent.name} is ${whose(agent)} now.`,
});

const revoke = defineCommand({
  ...forOperator,
  name: "member revoke",
  summary: "Put an invited member out at once, with their agents, tickets and invites. Their messages stay.",
  positional: "<member>",
  input: z.strictObject({ member }),
  run: async ({ room, caller }, { member: name }) => ({
    revoked: await room.revokeGuest({ actor: caller.member.id, name }),
  }),
  show: ({ revoked }) => `Revoked ${revoked.join(", ")}.`,
});

const bring = defineCommand({
  ...forOperator,
  name: "member bring",
  summary: "Make a member for an agent or a script of yours, and print its ticket for the API and MCP.",
  positional: "<name>",
  input: z.strictObject({ name: z.string() }),
  async run({ server, caller }, input) {
    const { name, ticket } = await (await server.gate.open()).bringAgent(caller.member.id, input.name);
    return { name, ticket };
  },
  show: ({ ticket }) => ticket,
});

export const peopleCommands = [invite, invites, revokeInvite, people, setRole, assign, revoke, bring];
