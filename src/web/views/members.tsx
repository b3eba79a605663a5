import { Ellipsis, MessageSquare, SquareTerminal, UserPlus, Users } from "lucide-preact";
import type { Guest } from "../../room/guests/guests.js";
import { guestRoles } from "../../shared/network/roles.js";
import { AuthorTag, Avatar, standingOf } from "../parts/avatar.js";
import { Button, IconButton, Tag } from "../parts/controls.js";
import { askForm } from "../parts/form.js";
import { pickFrom } from "../parts/picker.js";
import { Scroll, View } from "../parts/view.js";
import { call } from "../state/api.js";
import { useQuery } from "../state/query.js";
import { isPerson, members, panes } from "../state/room.js";
import { go, href } from "../state/route.js";
import { may, me } from "../state/session.js";
import type { Member } from "../state/types.js";
import { Invites, invite, loadInvites } from "./invites.js";

function manage({ name: member, role, owner }: Guest): void {
  const choose = (title: string, command: string, name: string, value: string, choices: readonly string[]) => ({
    label: title,
    choose: () =>
      askForm(
        title,
        { verb: "Save", fields: [{ name, label: `The ${name} of ${member}`, value, choices }] },
        (values) => call(command, { member, ...values }),
      ),
  });
  const note = "They are cut off at once, with their agents and invites. Their messages stay.";
  const revoke = () =>
    askForm(`Revoke ${member}?`, { verb: "Revoke", isDangerous: true, note }, () => call("member revoke", { member }));
  const people = members.value.filter(isPerson).map(({ name }) => name);
  const actions = [
    choose("Change the role", "member role", "role", role, guestRoles),
    ...(owner ? [choose("Give it to another person", "member assign", "owner", owner, people)] : []),
    { label: "Revoke", choose: revoke },
  ];
  pickFrom(member, "What to do", actions);
}

function MemberRow({ member }: { member: Member }) {
  const { name, role, stick, description, task, tags = [], guest } = member;
  const [standing, tone] = standingOf(member);
  const about = [role, description, task && `On ${task}`, tags.map((tag) => `@${tag}`).join(" ")];
  return (
    <li class="row">
      <Avatar name={name} hasDot />
      <div class="wide">
        <p class="row">
          <b>{name}</b>
          <AuthorTag name={name} />
          {guest && <Tag>{guest.role}</Tag>}
          {stick && <Tag tone="warn">{stick === "holds" ? "holds the stick" : "waits for the stick"}</Tag>}
        </p>
        <small>{about.filter(Boolean).join(" · ")}</small>
      </div>
      <Tag tone={tone}>{standing}</Tag>
      <span class="tools">
        {panes.value.some((pane) => pane.name === name) && (
          <IconButton label={`Watch ${name}`} icon={SquareTerminal} onClick={() => go(href("panes", name))} />
        )}
        {guest && may("member role") && (
          <IconButton label={`Manage ${name}`} icon={Ellipsis} onClick={() => manage(guest)} />
        )}
        {name !== me.value.name && (
          <IconButton label={`Message ${name}`} icon={MessageSquare} onClick={() => go(href("channel", `@${name}`))} />
        )}
      </span>
    </li>
  );
}

function Group({ title, members }: { title: string; members: readonly Member[] }) {
  if (members.length === 0) return null;
  return (
    <>
      <h2>
        {title} <small>{members.length}</small>
      </h2>
      <ul class="table">
        {members.map((member) => (
          <MemberRow key={member.name} member={member} />
        ))}
      </ul>
    </>
  );
}

export function MembersView() {
  const invites = useQuery(loadInvites, /^(joined|left|access)$/);
  const actions = may("invite") && (
    <Button label="Invite" icon={UserPlus} isPrimary onClick={() => invite(invites.refresh)} />
  );
  return (
    <View title="Members" icon={Users} actions={actions}>
      <Scroll label="Members and invites" kind="page">
        <Group title="People" members={members.value.filter(isPerson)} />
        <Group title="Agents and programs" members={members.value.filter((member) => !isPerson(member))} />
        {may("invites") && <Invites query={invites} />}
      </Scroll>
    </View>
  );
}
