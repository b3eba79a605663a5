// The keys that work anywhere on the page. Those of a message are in conversation/.
import { openDialog } from "../parts/dialog.js";
import { isDrawerOpen, toggleDrawer } from "../parts/view.js";
import { go, href, route } from "../state/route.js";
import { conversations } from "./conversations.js";
import { pickDestination } from "./switchers.js";
import { openViews } from "./views.js";

export function showKeys(): void {
  const keys = [
    ["Ctrl K", "Go to a channel, a member or a view"],
    ["Alt ↑ ↓", "The conversation above or below"],
    ["Alt Shift ↓", "The next one with unread messages"],
    ["↑ ↓", "From an empty message box: move among the messages"],
    ["t r l e", "On a message: thread, react, link, edit"],
    ["Esc", "Back to the message box, close the panel, or leave the box"],
    ["/", "Search"],
    ...openViews().map(({ key, label }) => [`g ${key}`, label]),
    ["?", "This list"],
  ];
  const rows = keys.flatMap(([combination, meaning]) => [
    <dt key={combination}>
      {combination!.split(" ").map((key) => (
        <kbd key={key}>{key}</kbd>
      ))}
    </dt>,
    <dd key={meaning}>{meaning}</dd>,
  ]);
  openDialog("Keys", <dl class="facts keys">{rows}</dl>);
}

function step(by: number, isToUnread: boolean): void {
  const all = by > 0 ? conversations.value : conversations.value.toReversed();
  const after = all.findIndex(({ key }) => route.value.view === "channel" && key === route.value.item) + 1;
  const next = [...all.slice(after), ...all.slice(0, after)].find(({ unread }) => !isToUnread || unread > 0);
  if (next) go(href("channel", next.key));
}

function backOut(): void {
  const close = document.querySelector<HTMLElement>('.panel [aria-keyshortcuts="Escape"]');
  if (isDrawerOpen.value) toggleDrawer();
  else if (close) close.click();
  else document.querySelector("main")?.focus();
}

let lastKey = "";

export function onKey(event: KeyboardEvent): void {
  const { key, ctrlKey, metaKey, altKey, shiftKey } = event;
  if (event.defaultPrevented || event.isComposing || document.querySelector("dialog")) return;
  const isBare = !(ctrlKey || metaKey || altKey || (event.target as Element).matches("input, textarea, select"));
  const entry = isBare && lastKey === "g" && openViews().find((each) => each.key === key);
  const by = altKey && { ArrowUp: -1, ArrowDown: 1 }[key];
  lastKey = isBare ? key : "";
  if ((ctrlKey || metaKey) && key === "k") pickDestination();
  else if (by) step(by, shiftKey);
  else if (key === "Escape") backOut();
  else if (entry) go(href(entry.view));
  else if (isBare && key === "/") go(href("search"));
  else if (isBare && key === "?") showKeys();
  else return;
  event.preventDefault();
}
