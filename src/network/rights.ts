// What may be done with an invited member's ticket or from a browser. A command or a field that is not here is closed,
// so a new one reaches the network only when someone has judged that it touches no file and starts no program.
import type { Command } from "../commands/command.js";
import { isAtLeast, type Role, roles } from "../shared/network/roles.js";
import { quoted } from "../shared/text.js";
import { HttpRefusal } from "./http-refusal.js";

/** By the least role that may call it: a command, and the fields that are open. A higher role may add fields. */
type Opened = Readonly<Record<Role, Readonly<Record<string, string>>>>;

/** These change nothing, so GET will do for them. */
export const reads: Opened = {
  viewer: {
    help: "topic",
    who: "",
    people: "",
    "member show": "member",
    channels: "",
    history: "query channel limit cursor",
    thread: "id limit cursor",
    message: "id",
    deliveries: "id to state limit cursor",
    search: "text from channel since until kind attachments limit cursor",
    tasks: "board owner mine state limit cursor",
    "task show": "task",
    boards: "",
    reminders: "",
    capabilities: "name",
    notes: "query pinned",
    "note show": "key",
    events: "since",
    replay: "since limit",
  },
  member: {
    recap: "",
    turns: "limit",
    diff: "turn",
    runs: "limit",
    "runs show": "id step",
    "runs diff": "id agent",
    "runs progress": "id after",
  },
  admin: { invites: "" },
  operator: {
    status: "",
    attention: "",
    grants: "",
    workers: "",
    "worker show": "worker",
    capture: "pane history",
  },
};

export const writes: Opened = {
  viewer: {
    // The line that it is given is judged like any other call.
    command: "line",
    inbox: "wait",
    ack: "id",
    "channel read": "channel thread",
    "member revoke": "member",
    web: "",
  },
  member: {
    say: "text quiet channel reply_to to literal",
    dm: "member text quiet",
    reply: "id text quiet",
    ack: "outcome",
    follow: "id",
    leave: "what",
    react: "id emoji remove",
    edit: "id text",
    delete: "id",
    "channel create": "name private topic with",
    "channel join": "channel",
    "channel invite": "channel members",
    "channel leave": "channel",
    "channel remove": "channel member",
    "channel mute": "channel",
    "channel unmute": "channel",
    "channel topic": "channel text",
    "channel rename": "channel name",
    "channel archive": "channel",
    "channel reopen": "channel",
    "channel delete": "channel yes",
    "deliveries retry": "id to",
    "deliveries cancel": "id to",
    "member set": "member description task tag untag",
    "member bring": "name",
    "task add": "title owner details criteria needs board",
    "task claim": "task board",
    "task assign": "task owner",
    "task release": "task",
    "task done": "task result",
    "task move": "task state result",
    "task edit": "task title details criteria needs board drop_needs",
    "task comment": "task text quiet",
    "task propose": "title details criteria needs board",
    "task vote": "task vote reason",
    remind: "text to when zone",
    "reminder cancel": "reminder",
    call: "name input timeout wait",
    "note set": "key text",
    // For a stick that someone on this machine has passed to it.
    "stick pass": "to status next_action artifacts",
    "stick decline": "reason",
  },
  admin: {
    invite: "role expires uses for",
    "invite revoke": "id",
    "member role": "member role",
    "member assign": "member owner",
    // Every agent reads pinned notes and capabilities, though no message announces them.
    "note set": "pin",
    "note pin": "key",
    "note unpin": "key",
    "note delete": "key",
    "capability add": "name description schema",
    "capability remove": "name",
    "capability answer": "call text failed",
  },
  operator: {
    "stick take": "in",
    "stick pass": "in",
    "stick next": "holder",
    interrupt: "agent",
    wake: "agent",
    pause: "agent",
    resume: "agent",
    "runs cancel": "id",
    // Without a text, it only chooses among the steps that the plan has.
    "runs answer": "id choice",
    "grant revoke": "member stop",
    "worker stop": "worker",
    "pane share": "pane",
    "pane unshare": "pane",
  },
};

/** For each command that is open to a role, the fields that are: its own rows above, and those of the lower roles. */
function fieldsOpenTo(role: Role): Map<string, string[]> {
  const open = new Map<string, string[]>();
  for (const lower of roles.filter((each) => isAtLeast(role, each))) {
    for (const [name, fields] of [...Object.entries(reads[lower]), ...Object.entries(writes[lower])])
      open.set(name, [...(open.get(name) ?? ["idempotency_key"]), ...fields.split(" ")]);
  }
  return open;
}

const openFields = new Map(roles.map((role) => [role, fieldsOpenTo(role)]));

export const isRead = ({ name }: Command): boolean => roles.some((role) => Object.hasOwn(reads[role], name));

export const leastRoleFor = ({ name }: Command): Role | undefined =>
  roles.find((role) => openFields.get(role)!.has(name));

export class Rights {
  constructor(readonly role: Role) {}

  /** Undefined if the command is closed. */
  fieldsOf({ name, input }: Command): string[] | undefined {
    const open = openFields.get(this.role)!.get(name);
    return open && Object.keys(input.shape).filter((field) => open.includes(field));
  }

  check(command: Command, input: unknown): void {
    const { name } = command;
    const open = this.fieldsOf(command);
    if (!open) {
      const needed = leastRoleFor(command);
      if (!needed) throw new HttpRefusal(403, `${name} is not open to the network. Run it on the room's machine.`);
      throw new HttpRefusal(403, `${name} needs the role ${needed}, and yours is ${this.role}. Ask the operator.`);
    }
    const closed = Object.keys(command.input.shape).find(
      (field) => !open.includes(field) && (input as Record<string, unknown> | null)?.[field] !== undefined,
    );
    if (closed) throw new HttpRefusal(403, `${name}: ${quoted(closed)} is not open to you here. Leave it out.`);
  }
}
