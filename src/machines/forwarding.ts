// Which commands a joined machine sends to the room. The list is its own: the room cannot ask for what is typed here.
import type { Team } from "../agents/team.js";
import type { Command } from "../commands/command.js";
import { isRead, leastRoleFor } from "../network/rights.js";

/** They need this machine's files, panes or snapshots, and reach the room through its rules. */
const waiting = [
  ...["say", "dm", "reply", "stick take", "stick pass", "stick decline", "turns", "diff"],
  ...["add", "respawn", "host", "wake", "pause", "resume", "undo", "review", "merge", "worktree remove"],
  ...["report", "workers", "worker show", "worker stop", "worker discard"],
];
const staying = [...waiting, "inbox", "help", "command", "events"];
/** In the console these answer with a view. */
const viewing = ["channels", "search"];

export const needsLink = ({ name }: Command): boolean => waiting.includes(name);

export function isForwarded(command: Command, isFromScreen: boolean): { mayRepeat: boolean } | undefined {
  const { name, runs, isRepeatable = false } = command;
  const role = leastRoleFor(command);
  if (runs !== "server" || !role || role === "operator") return undefined;
  if (staying.includes(name) || (isFromScreen && viewing.includes(name))) return undefined;
  return { mayRepeat: isRepeatable || isRead(command) };
}

/** The room knows the state of no pane here, so that is added to its answer to `who`. */
export function withOwnPanes({ name }: Command, result: unknown, { agents }: Team): unknown {
  if (name !== "who") return result;
  const listed = result as { members: { name: string }[] };
  const members = listed.members.map((member) => {
    const agent = agents.find((each) => each.member.name === member.name);
    return agent ? { ...member, role: agent.role ?? null, state: agent.verdict.state } : member;
  });
  return { ...listed, members };
}
