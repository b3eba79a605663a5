// What this browser remembers: the theme, and whether mentions may raise a notification.
import { effect, signal } from "@preact/signals";
import { mentionsIn } from "../../shared/mentions.js";
import { oneLine } from "../../shared/text.js";
import { keyOf, labelOf } from "./room.js";
import { href, route } from "./route.js";
import { me } from "./session.js";
import { tell } from "./toasts.js";
import type { Message } from "./types.js";

function remembered(key: string, initial: string) {
  const value = signal(localStorage.getItem(key) ?? initial);
  effect(() => localStorage.setItem(key, value.value));
  return value;
}

export const theme = remembered("theme", "system");
effect(() => {
  document.documentElement.style.colorScheme = theme.value === "system" ? "" : theme.value;
});

export const notifications = remembered("notifications", "off");

effect(() => {
  if (notifications.value === "off") return;
  navigator.serviceWorker.register("/sw.js").catch(() => {
    notifications.value = "off";
    tell("Notifications need an address whose certificate the browser trusts.", true);
  });
});

export async function toggleNotifications(): Promise<void> {
  const isWanted = notifications.value === "off";
  const isAllowed = isWanted && "Notification" in window && (await Notification.requestPermission()) === "granted";
  notifications.value = isAllowed ? "on" : "off";
  if (isWanted && !isAllowed) tell("The browser does not let this page notify you. See its site settings.", true);
}

/** For a direct message or one that names the reader, unless they are looking at it. */
export async function notifyOf({ id, from, channel, text }: Message): Promise<void> {
  const { name, room } = me.value;
  const key = keyOf(channel);
  const isDirect = key === `@${from}` || mentionsIn(text, [name]).some((mention) => mention.name === name);
  const isSeen = document.hasFocus() && route.value.view === "channel" && route.value.item === key;
  if (notifications.value === "off" || from === name || !isDirect || isSeen) return;
  const title = key === `@${from}` ? from : `${from} in ${labelOf(channel)}`;
  // Phones show only those of a service worker. The tag makes one notification of those from several tabs.
  const options = {
    body: oneLine(text),
    tag: `${room}/${id}`,
    icon: "/icon-192.png",
    data: href("channel", key, { at: id }),
  };
  await (await navigator.serviceWorker.ready).showNotification(title, options);
}
