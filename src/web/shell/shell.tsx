// The page of someone who is signed in: the sidebar, and the view that the address names.
import { effect } from "@preact/signals";
import { Compass, WifiOff, X } from "lucide-preact";
import { useErrorBoundary, useLayoutEffect, useRef } from "preact/hooks";
import { ChannelView } from "../conversation/channel.js";
import { Empty, IconButton, Problem } from "../parts/controls.js";
import { Dialogs } from "../parts/dialog.js";
import { isDrawerOpen, toggleDrawer, View } from "../parts/view.js";
import { notifyOf } from "../state/preferences.js";
import { needs, rooms } from "../state/room.js";
import { go, route } from "../state/route.js";
import { follow, link, me, onEvent } from "../state/session.js";
import { complain, dismiss, toast } from "../state/toasts.js";
import { conversations } from "./conversations.js";
import { Entrance, SignedOut } from "./entrance.js";
import { onKey } from "./keys.js";
import { Sidebar } from "./sidebar.js";
import { openViews } from "./views.js";

export function start(): void {
  follow();
  addEventListener("keydown", onKey);
  addEventListener("focus", rooms.refresh);
  navigator.serviceWorker?.addEventListener("message", ({ data }) => go(data));
  onEvent(({ type, body }) => type === "message" && body && notifyOf(body).catch(complain));
  effect(() => {
    const urgent = conversations.value.reduce((sum, { mentions }) => sum + mentions, needs.value.length);
    const mark = urgent > 0 ? `(${urgent}) ` : conversations.value.some(({ unread }) => unread > 0) ? "• " : "";
    document.title = mark + [me.value.room, "agentmux"].filter(Boolean).join(" · ");
  });
}

function Nowhere() {
  return (
    <View title="Not here">
      <Empty icon={Compass} title="There is no such view">
        Or it is not open to your role.
      </Empty>
    </View>
  );
}

/** A fault in one view leaves the rest of the page working. */
function CurrentView() {
  const [error] = useErrorBoundary();
  const { view } = route.value;
  const Page = view === "channel" ? ChannelView : (openViews().find((entry) => entry.view === view)?.Page ?? Nowhere);
  if (!error) return <Page />;
  return (
    <View title="This view has failed">
      <Problem text={`${error}`} />
    </View>
  );
}

function Toast() {
  const { text, isError } = toast.value ?? {};
  return (
    <div role="status">
      {text && (
        <p class={isError ? "toast error" : "toast"}>
          {text} <IconButton label="Dismiss" icon={X} onClick={dismiss} />
        </p>
      )}
    </div>
  );
}

export function Shell() {
  const main = useRef<HTMLElement>(null);
  // What had the focus may have gone with the last view or panel, and the keys would start from the top.
  useLayoutEffect(() => {
    if (document.activeElement !== document.body) return;
    const box = matchMedia("(pointer: fine)").matches && main.current?.querySelector("textarea");
    (box || main.current)?.focus();
  }, [route.value]);
  if (link.value === "signed-out") return <SignedOut />;
  if (link.value === "opening") return null;
  if (!me.value.room) return <Entrance title="The room does not answer">The page keeps trying.</Entrance>;
  return (
    <div class="shell">
      <button type="button" class="skip button" onClick={() => main.current!.focus()}>
        Skip the sidebar
      </button>
      <Sidebar />
      {isDrawerOpen.value && <button type="button" class="scrim" aria-label="Close the menu" onClick={toggleDrawer} />}
      <main ref={main} tabIndex={-1}>
        {link.value === "lost" && (
          <p class="offline" role="alert">
            <WifiOff /> The link to the room is lost. Reconnecting…
          </p>
        )}
        <div class="views">
          <CurrentView key={route.value.view} />
        </div>
      </main>
      <Dialogs />
      <Toast />
    </div>
  );
}
