import { Bell, BellOff, ChevronsUpDown, Keyboard, LogOut, Monitor, Moon, Plus, Sun, Wand } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { createChannel } from "../conversation/channel-actions.js";
import { Avatar } from "../parts/avatar.js";
import { Count, IconButton, Unread } from "../parts/controls.js";
import { askForm } from "../parts/form.js";
import { isDrawerOpen, toggleDrawer } from "../parts/view.js";
import { call } from "../state/api.js";
import { notifications, theme, toggleNotifications } from "../state/preferences.js";
import { memberNamed, needs, rooms } from "../state/room.js";
import { href, route } from "../state/route.js";
import { may, me } from "../state/session.js";
import { Sticks } from "../views/stick.js";
import { type Conversation, channelEntries, directEntries } from "./conversations.js";
import { showKeys } from "./keys.js";
import { pickRoom } from "./switchers.js";
import { openViews } from "./views.js";

const themes = {
  system: { icon: Monitor, next: "light" },
  light: { icon: Sun, next: "dark" },
  dark: { icon: Moon, next: "system" },
};

function Row({
  to,
  isCurrent,
  kind,
  children,
}: {
  to: string;
  isCurrent: boolean;
  kind?: string;
  children: ComponentChildren;
}) {
  return (
    <a
      href={to}
      class={kind}
      aria-current={isCurrent ? "page" : undefined}
      onClick={() => isDrawerOpen.value && toggleDrawer()}
    >
      {children}
    </a>
  );
}

function ConversationRow({ entry: { key, label, mark, isFaint, ...counts } }: { entry: Conversation }) {
  const { view, item } = route.value;
  const holdsStick = key.startsWith("@") && memberNamed(label)?.stick === "holds";
  return (
    <Row
      to={href("channel", key)}
      isCurrent={view === "channel" && item === key}
      kind={counts.unread ? "unread" : isFaint ? "faint" : ""}
    >
      {mark}
      <span class="grow">{label}</span>
      {holdsStick && <Wand aria-label="holds the stick" />}
      <Unread {...counts} />
    </Row>
  );
}

function RoomName() {
  const others = rooms.value.filter(({ isCurrent }) => !isCurrent);
  const total = (field: "unread" | "mentions"): number => others.reduce((sum, room) => sum + room[field], 0);
  return (
    <button
      type="button"
      class="room-name"
      title="Switch rooms"
      disabled={me.value.role !== "operator"}
      onClick={pickRoom}
    >
      <img src="/icon.svg" alt="" />
      <b class="grow">{me.value.room}</b>
      <Unread unread={total("unread")} mentions={total("mentions")} />
      {me.value.role === "operator" && <ChevronsUpDown />}
    </button>
  );
}

function Footer() {
  const { icon, next } = themes[theme.value as keyof typeof themes] ?? themes.system;
  const isNotified = notifications.value === "on";
  const note =
    me.value.role === "operator" ? "To come back, run: agentmux web" : "To come back, you need a new invite.";
  const signOut = () =>
    askForm(
      "Sign out?",
      { verb: "Sign out", note },
      () => call("sign-out"),
      () => location.reload(),
    );
  return (
    <div class="sidebar-foot">
      <Avatar name={me.value.name} />
      <b class="grow">{me.value.name}</b>
      <IconButton
        label={`Notifications: ${notifications.value}`}
        icon={isNotified ? Bell : BellOff}
        onClick={toggleNotifications}
      />
      <IconButton
        label={`Theme: ${theme.value}`}
        icon={icon}
        onClick={() => {
          theme.value = next;
        }}
      />
      <IconButton label="Keys" icon={Keyboard} onClick={showKeys} />
      <IconButton label="Sign out" icon={LogOut} onClick={signOut} />
    </div>
  );
}

export function Sidebar() {
  const rows = (entries: readonly Conversation[]) =>
    entries.map((entry) => <ConversationRow key={entry.key} entry={entry} />);
  return (
    <nav class={isDrawerOpen.value ? "sidebar open" : "sidebar"} aria-label="Room">
      <RoomName />
      <div class="sidebar-list">
        {openViews().map(({ view, label, icon: Icon }) => (
          <Row key={view} to={href(view)} isCurrent={route.value.view === view}>
            <Icon />
            <span class="grow">{label}</span>
            {view === "attention" && <Count count={needs.value.length} of="waiting" isUrgent />}
          </Row>
        ))}
        <div class="sidebar-heading">
          Channels {may("channel create") && <IconButton label="New channel" icon={Plus} onClick={createChannel} />}
        </div>
        {rows(channelEntries.value)}
        <div class="sidebar-heading">Direct messages</div>
        {rows(directEntries.value)}
      </div>
      <Sticks />
      <Footer />
    </nav>
  );
}
