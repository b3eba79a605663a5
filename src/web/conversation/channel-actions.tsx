import { Archive, Bell, BellOff, LogOut, Pencil, UserPlus } from "lucide-preact";
import type { ChannelSummary } from "../../room/conversation/unread.js";
import { askForm } from "../parts/form.js";
import { pickFrom } from "../parts/picker.js";
import { call } from "../state/api.js";
import { labelOf, members } from "../state/room.js";
import { go, href } from "../state/route.js";
import { may } from "../state/session.js";
import { act } from "../state/toasts.js";

export function createChannel(): void {
  const fields = [
    { name: "name", label: "Name", isRequired: true },
    { name: "topic", label: "Topic" },
    { name: "all", label: "Bring everyone in", kind: "checkbox" },
    { name: "private", label: "Private: only its members can read it", kind: "checkbox" },
  ] as const;
  askForm(
    "New channel",
    { verb: "Create", fields },
    ({ all, ...values }) =>
      call<{ name: string }>("channel create", { ...values, private: !!values.private, with: all && ["everyone"] }),
    ({ name }) => go(href("channel", name)),
  );
}

export function pickChannelAction({
  name: channel,
  topic,
  isMuted,
  isArchived,
  members: inside,
}: ChannelSummary): void {
  const outside = members.value.map(({ name }) => name).filter((name) => !inside.includes(name));
  const setTopic = () =>
    askForm("Topic", { verb: "Save", fields: [{ name: "text", label: "What it is for", value: topic }] }, (values) =>
      call("channel topic", { channel, ...values }),
    );
  const invite = () =>
    askForm(
      "Add a member",
      { verb: "Add", fields: [{ name: "name", label: "Member", choices: outside }] },
      ({ name }) => call("channel invite", { channel, members: [name] }),
    );
  const isGeneral = channel === "general";
  const actions = [
    { verb: "topic", label: "Set the topic", mark: <Pencil />, choose: setTopic },
    outside.length > 0 && { verb: "invite", label: "Add a member", mark: <UserPlus />, choose: invite },
    isMuted ? { verb: "unmute", label: "Unmute", mark: <Bell /> } : { verb: "mute", label: "Mute", mark: <BellOff /> },
    !isGeneral && {
      verb: isArchived ? "reopen" : "archive",
      label: isArchived ? "Reopen" : "Archive",
      mark: <Archive />,
    },
    !isGeneral && { verb: "leave", label: "Leave", mark: <LogOut /> },
  ].flatMap((action) =>
    action && may(`channel ${action.verb}`)
      ? { choose: () => act(`channel ${action.verb}`, { channel }), ...action }
      : [],
  );
  pickFrom(labelOf(channel), "What to do", actions);
}
