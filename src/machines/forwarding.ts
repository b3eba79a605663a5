// Which commands a joined machine sends to the room. The list is its own: the room cannot ask for what is typed here.
import { randomUUID } from "node:crypto";
import type { Team } from "../agents/team.js";
import type { Command, ServerContext } from "../commands/command.js";
import { isRead, leastRoleFor } from "../network/rights.js";
import { Refusal } from "../shared/refusal.js";
import type { Link } from "./link.js";

/** They run here, with this machine's files, panes or snapshots, but not while the link is down. */
const needingLink = [
  ...["say", "dm", "reply", "stick take", "stick pass", "stick decline", "turns", "diff"],
  ...["add", "respawn", "host", "wake", "pause", "resume", "undo", "review", "merge", "worktree remove"],
  ...["report", "workers", "worker show", "worker stop", "worker discard"],
];
const staying = [...needingLink, "inbox", "help", "command", "events"];
/** In the console these answer with a view. */
const viewing = ["channels", "search"];

function belongsToRoom(command: Command, isFromScreen = false): boolean {
  const { name, runs } = command;
  const role = leastRoleFor(command);
  if (runs !== "server" || !role || role === "operator") return false;
  return !staying.includes(name) && !(isFromScreen && viewing.includes(name));
}

/** Runs a command in the room, if that is where it belongs. Resolves to undefined once one that stays may run. */
export async function forward(link: Link, command: Command, input: unknown, context: ServerContext) {
  const { caller, signal, isFromScreen } = context;
  const { name, isRepeatable = false } = command;
  const isForwarded = belongsToRoom(command, isFromScreen);
  if (!isForwarded && !needingLink.includes(name)) return undefined;
  const { outage } = link;
  // Nothing is lost by asking again later.
  if (outage && isRead(command)) throw new Refusal(outage.message);
  if (outage && !outage.isFinal && isFromScreen) context.ui.tell("The link is down. That goes out when it is back.");
  await link.whenUp(signal);
  if (!isForwarded) return undefined;
  const given: { idempotency_key?: string } = input ?? {};
  const keyed = isRepeatable ? { ...given, idempotency_key: given.idempotency_key ?? randomUUID() } : given;
  const request = { member: caller.member.id, name, input: keyed };
  const result = await link.command(request, isRepeatable || isRead(command), signal);
  return { result: name === "who" ? withOwnPanes(result as Listed, context.team) : result };
}

type Listed = { members: { name: string }[] };

/** The room knows the state of no pane here. */
function withOwnPanes(listed: Listed, { agents }: Team): Listed {
  const members = listed.members.map((member) => {
    const agent = agents.find((each) => each.member.name === member.name);
    return agent ? { ...member, role: agent.role ?? null, state: agent.verdict.state } : member;
  });
  return { ...listed, members };
}
