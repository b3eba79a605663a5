// A feed on the screen. It stays at the end while the reader is there, and holds their place while they are not.
import { useSignal } from "@preact/signals";
import { ArrowDown } from "lucide-preact";
import { type ComponentChildren, Fragment } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { minuteMs } from "../../shared/durations.js";
import { Button } from "../parts/controls.js";
import { dayOf, dayText } from "../parts/time.js";
import { call } from "../state/api.js";
import { Feed, type Place } from "../state/feed.js";
import { noEvent, Query } from "../state/query.js";
import { channels } from "../state/room.js";
import { go, href } from "../state/route.js";
import { me } from "../state/session.js";
import type { Message } from "../state/types.js";
import { MessageRow } from "./message.js";

const sequelMsMax = 5 * minuteMs;
const endSlackPx = 40;
const earlySlackPx = 400;

export function useFeed(place: Place, at?: number): Feed {
  const feed = useMemo(() => new Feed(place, at), [place.channel, place.thread, at]);
  useLayoutEffect(() => feed.follow(), [feed]);
  return feed;
}

function isSequel(message: Message, before: Message | undefined): boolean {
  if (before?.from !== message.from || before.thread !== message.thread) return false;
  return Date.parse(message.at) - Date.parse(before.at) < sequelMsMax;
}

function onKeyDown(event: KeyboardEvent): void {
  const row = (event.target as HTMLElement).closest("article");
  if (!row || event.ctrlKey || event.metaKey || event.altKey) return;
  const rows = [...row.parentElement!.querySelectorAll("article")];
  const step = { ArrowUp: -1, k: -1, ArrowDown: 1, j: 1 }[event.key];
  const composer = row.closest("section")!.querySelector("textarea");
  const button = row.querySelector<HTMLElement>(`[aria-keyshortcuts="${CSS.escape(event.key)}"]`);
  if (step) (rows[Math.max(0, rows.indexOf(row) + step)] ?? composer)?.focus();
  else if (event.key === "Escape" && composer) composer.focus();
  else if (button) button.click();
  else return;
  event.preventDefault();
}

/** Tells the room that the feed was read, whenever its newest message is before the reader's eyes. */
function useMarkingRead({ place }: Feed, seen: number | undefined): void {
  const marking = useMemo(() => new Query(() => call("channel read", place).then(channels.refresh), noEvent), []);
  useEffect(() => {
    const mark = () => seen && !document.hidden && marking.refresh();
    mark();
    document.addEventListener("visibilitychange", mark);
    return () => document.removeEventListener("visibilitychange", mark);
  }, [seen]);
}

interface Props {
  readonly feed: Feed;
  readonly unread?: number;
  /** What stands before the very first message. */
  readonly children?: ComponentChildren;
}

/** Its scroll position belongs to one feed, so give it the feed as its `key`. */
export function MessageList({ feed, unread = 0, children }: Props) {
  const page = feed.page.value;
  const { messages = [], next, isPast } = page ?? {};
  const isInThread = feed.place.thread !== undefined;
  const scroller = useRef<HTMLDivElement>(null);
  const isAtEnd = useSignal(!feed.at);
  /** Where we or the reader last left it. Only a move up from there takes the reader off the end. */
  const lastTop = useRef(0);
  const firstUnread = useMemo(
    () => (unread > 0 ? messages.filter(({ from }) => from !== me.value.name).slice(-unread)[0] : undefined)?.id,
    [!page],
  );
  const last = messages.at(-1);
  useMarkingRead(feed, isAtEnd.value && !isPast ? last?.id : undefined);

  function settle(): void {
    const box = scroller.current;
    if (!box) return;
    if (isAtEnd.value && !isPast) box.scrollTop = box.scrollHeight;
    onScroll();
  }

  function onScroll(): void {
    const { scrollTop, scrollHeight, clientHeight } = scroller.current!;
    if (!feed.page.value) return;
    if (scrollHeight - scrollTop - clientHeight < endSlackPx) isAtEnd.value = true;
    else if (scrollTop < lastTop.current) isAtEnd.value = false;
    lastTop.current = scrollTop;
    if (scrollTop < earlySlackPx && !isAtEnd.value && !feed.error.value) feed.loadEarlier();
  }

  function toEnd(): void {
    isAtEnd.value = true;
    if (isPast) go(href("channel", feed.place.channel));
    else settle();
  }

  // Read before the new rows are drawn, since browsers differ in whether they hold the place themselves.
  const top = scroller.current?.querySelector("article");
  const topWas = top?.getBoundingClientRect().bottom;
  useLayoutEffect(() => {
    if (top?.isConnected && !isAtEnd.value) scroller.current!.scrollTop += top.getBoundingClientRect().bottom - topWas!;
  }, [messages[0]?.id]);

  useLayoutEffect(() => {
    const marked = scroller.current!.querySelector<HTMLElement>(".marked");
    marked?.scrollIntoView({ block: "center" });
    marked?.focus({ preventScroll: true });
    // Pictures, fonts and the composer change the sizes with no new message.
    const observer = new ResizeObserver(settle);
    for (const element of [scroller.current!, scroller.current!.firstElementChild!]) observer.observe(element);
    return () => observer.disconnect();
  }, [!page]);

  useLayoutEffect(() => {
    if (last?.from === me.value.name && top && !isPast) isAtEnd.value = true;
    if (isAtEnd.value) feed.forgetOldest();
    settle();
  }, [last?.id]);

  const byId = new Map(messages.map((message) => [message.id, message]));
  return (
    <div class="feed">
      <div
        class="messages"
        ref={scroller}
        role="log"
        aria-label={isInThread ? "Replies" : "Messages"}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: keys must be able to scroll it
        tabIndex={0}
        onScroll={onScroll}
        onKeyDown={onKeyDown}
      >
        <div>
          {next ? (
            <p class="earlier">
              <Button label="Show earlier messages" onClick={() => feed.loadEarlier()} />
            </p>
          ) : (
            page && children
          )}
          {messages.map((message, index) => {
            const before = messages[index - 1];
            const isNewDay = !isInThread && (!before || dayOf(before.at) !== dayOf(message.at));
            const isFirstUnread = message.id === firstUnread;
            return (
              <Fragment key={message.id}>
                {isNewDay && (
                  <p class="divider day">
                    <span>{dayText(message.at)}</span>
                  </p>
                )}
                {isFirstUnread && (
                  <p class="divider new">
                    <span>New</span>
                  </p>
                )}
                {isInThread && before?.thread === null && (
                  <p class="divider">
                    <span>Replies</span>
                  </p>
                )}
                <MessageRow
                  message={message}
                  answered={byId.get(message.replyTo ?? 0)}
                  isSequel={!isNewDay && !isFirstUnread && isSequel(message, before)}
                  isInThread={isInThread}
                  isMarked={message.id === feed.at}
                />
              </Fragment>
            );
          })}
        </div>
      </div>
      {page && (isPast || !isAtEnd.value) && <Button label="Jump to the latest" icon={ArrowDown} onClick={toEnd} />}
    </div>
  );
}
