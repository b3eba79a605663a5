// Going elsewhere by name: in this room, or to another.
import { Search } from "lucide-preact";
import { Tag, Unread } from "../parts/controls.js";
import { matching, pick } from "../parts/picker.js";
import { post } from "../state/api.js";
import { rooms } from "../state/room.js";
import { go, href } from "../state/route.js";
import { complain } from "../state/toasts.js";
import { conversations } from "./conversations.js";
import { openViews } from "./views.js";

export function pickDestination(): void {
  pick("Go to", "A channel, a member or a view", (typed) => {
    const talks = conversations.value
      .toSorted((a, b) => b.mentions - a.mentions || b.unread - a.unread)
      .map(({ key, label, mark, unread, mentions }) => ({
        label,
        mark,
        aside: <Unread unread={unread} mentions={mentions} />,
        choose: () => go(href("channel", key)),
      }));
    const views = openViews().map(({ view, label, icon: Icon }) => ({
      label,
      mark: <Icon />,
      choose: () => go(href(view)),
    }));
    const search = {
      label: `Search for “${typed}”`,
      mark: <Search />,
      choose: () => go(href("search", "", { text: typed })),
    };
    return [...matching([...talks, ...views], typed.replace(/^[#@]/, "")), ...(typed.trim() ? [search] : [])];
  });
}

export function pickRoom(): void {
  rooms.refresh();
  const open = (room: string) =>
    post<{ url: string }>("/api/rooms/open", { room }).then(({ url }) => location.assign(url), complain);
  pick("Your rooms", "A room's name", (typed) => {
    const choices = rooms.value.map(({ room, isCurrent, ...counts }) => ({
      label: room,
      aside: isCurrent ? <Tag>here</Tag> : <Unread {...counts} />,
      choose: () => isCurrent || open(room),
    }));
    return matching(choices, typed);
  });
}
