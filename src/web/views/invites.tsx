import { Copy, Ticket } from "lucide-preact";
import type { MadeInvite } from "../../network/network.js";
import type { Invite } from "../../room/guests/invites.js";
import { counted } from "../../shared/text.js";
import { Button, IconButton, Problem, Tag } from "../parts/controls.js";
import { openDialog } from "../parts/dialog.js";
import { askForm, type Field } from "../parts/form.js";
import { Time } from "../parts/time.js";
import { call } from "../state/api.js";
import type { Query } from "../state/query.js";
import { may } from "../state/session.js";
import { act, copy } from "../state/toasts.js";

const fields: Field[] = [
  {
    name: "role",
    label: "Role",
    value: "member",
    choices: [
      ["viewer", "Viewer: reads"],
      ["member", "Member: reads and writes"],
      ["admin", "Admin: also invites and revokes"],
    ],
  },
  {
    name: "expires",
    label: "Lasts",
    value: "24h",
    choices: [
      ["1h", "An hour"],
      ["24h", "A day"],
      ["7d", "A week"],
    ],
  },
  { name: "uses", label: "How many may join", value: "1", kind: "number", isRequired: true },
];

export const loadInvites = async (): Promise<Invite[]> =>
  may("invites") ? (await call<{ invites: Invite[] }>("invites")).invites : [];

function Secret({ label, text }: { label: string; text: string }) {
  return (
    <div class="field">
      <b>{label}</b>
      <div class="secret">
        <code>{text}</code>
        <IconButton label={`Copy: ${label}`} icon={Copy} onClick={() => copy(text)} />
      </div>
    </div>
  );
}

export function invite(onMade: () => void): void {
  function show({ link, snippet, isShared }: MadeInvite): void {
    onMade();
    openDialog(
      "Your invite",
      <div class="form">
        <p class="muted">
          It is shown only this once.
          {!isShared &&
            " It works on the room's machine and through an ssh tunnel. For others, first run: agentmux share"}
        </p>
        <Secret label="For a person" text={link} />
        <Secret label="To paste to an agent" text={snippet} />
      </div>,
    );
  }
  askForm(
    "Invite someone",
    { verb: "Make the link", fields },
    (values) => call<MadeInvite>("invite", { ...values, uses: Number(values.uses) }),
    show,
  );
}

export function Invites({ query }: { query: Query<Invite[]> }) {
  const invites = query.result.value ?? [];
  return (
    <>
      <h2>
        Open invites <small>{invites.length}</small>
      </h2>
      <Problem text={query.error.value} />
      <ul class="table">
        {invites.length === 0 && <li class="muted">None. An invite lets a teammate or an agent in.</li>}
        {invites.map(({ id, role, by, usesLeft, expiresAt }) => (
          <li key={id} class="row">
            <Ticket />
            <b>Invite {id}</b>
            <Tag>{role}</Tag>
            <small class="wide">
              by {by} · {counted(usesLeft, "use")} left · until <Time at={expiresAt} hasDay />
            </small>
            <Button label="Revoke" onClick={() => act("invite revoke", { id }).then(query.refresh)} />
          </li>
        ))}
      </ul>
    </>
  );
}
