import { AtSign, BellOff, BellRing, Ellipsis, Hash, Lock, SquareTerminal } from "lucide-preact";
import { useMemo } from "preact/hooks";
import type { ChannelSummary } from "../../room/conversation/unread.js";
import { Avatar } from "../parts/avatar.js";
import { Button, IconButton, Problem } from "../parts/controls.js";
import { Panel, View } from "../parts/view.js";
import { channels, keyOf, labelOf, memberNamed, members, panes } from "../state/room.js";
import { go, href, numberParam, route } from "../state/route.js";
import { may } from "../state/session.js";
import { act, tell } from "../state/toasts.js";
import { pickChannelAction } from "./channel-actions.js";
import { Composer } from "./composer.js";
import { MessageList, useFeed } from "./message-list.js";
import { Thread } from "./thread.js";

const facesMax = 3;

function Working({ names }: { names: readonly string[] }) {
  const working = members.value.filter(({ name, state }) => state === "working" && names.includes(name));
  const text = working.map(({ name }) => name).join(", ");
  return (
    <p class="working">
      {text && (
        <>
          <i class="dot busy" /> {text} {working.length > 1 ? "are" : "is"} working
        </>
      )}
    </p>
  );
}

function Faces({ names }: { names: readonly string[] }) {
  return (
    <a class="faces" href={href("members")} title={names.join(", ")}>
      {names.slice(0, facesMax).map((name) => (
        <Avatar key={name} name={name} />
      ))}
      <b>{names.length}</b>
      <span class="unseen"> members</span>
    </a>
  );
}

/** What stands in place of the composer, if the reader cannot write here. */
function barrierTo(summary: ChannelSummary | undefined) {
  if (!may("say")) return <p class="barrier">You can read this room, and not write in it.</p>;
  if (summary?.isArchived) return <p class="barrier">This channel is archived.</p>;
  if (!summary || summary.isJoined) return undefined;
  return (
    <p class="barrier">
      You are not in {labelOf(summary.name)}.{summary.kind !== "public" && " If you join, its members are told."}
      <Button label="Join" isPrimary onClick={() => act("channel join", { channel: summary.name })} />
    </p>
  );
}

function ThreadPanel({ channel, thread, label }: { channel: string; thread: number; label: string }) {
  const follow = async () => (await act("follow", { id: thread })) && tell("You follow this thread.");
  const leave = async () => (await act("leave", { what: thread })) && tell("You no longer follow this thread.");
  const actions = may("follow") && (
    <>
      <IconButton label="Follow the thread" icon={BellRing} onClick={follow} />
      <IconButton label="Stop following" icon={BellOff} onClick={leave} />
    </>
  );
  return (
    <Panel title="Thread" note={label} actions={actions} back={href("channel", channel, { at: numberParam("at") })}>
      <Thread place={{ channel, thread }} />
    </Panel>
  );
}

export function ChannelView() {
  const channel = route.value.item;
  const thread = numberParam("thread");
  const feed = useFeed({ channel }, numberParam("at"));
  const summary = channels.value.find(({ name }) => keyOf(name) === channel);
  const unread = useMemo(() => summary?.unread, [channel, !summary]);
  const other = channel.startsWith("@") ? channel.slice(1) : undefined;
  const label = other ? channel : `#${channel}`;
  const Icon = other ? AtSign : summary?.kind === "private" ? Lock : Hash;
  const barrier = barrierTo(summary);
  const hasPane = panes.value.some(({ name }) => name === other);
  const actions = other
    ? hasPane && <Button label="Watch" icon={SquareTerminal} onClick={() => go(href("panes", other))} />
    : summary && (
        <>
          <Faces names={summary.members} />
          {may("say") && summary.isJoined && (
            <IconButton label="Channel settings" icon={Ellipsis} onClick={() => pickChannelAction(summary)} />
          )}
        </>
      );
  return (
    <>
      <View
        title={other ?? channel}
        icon={Icon}
        note={other ? memberNamed(other)?.description : summary?.topic}
        actions={actions}
      >
        {!barrier && <Problem text={feed.error.value} />}
        <MessageList key={feed} feed={feed} unread={unread}>
          <div class="beginning">
            <span>
              <Icon />
            </span>
            <h2>{label}</h2>
            <p class="muted">
              {other
                ? "This is the start of a private conversation."
                : "This is the start of the channel. An @name wakes that agent."}
            </p>
          </div>
        </MessageList>
        <Working names={other ? [other] : (summary?.members ?? [])} />
        {barrier ?? (
          <Composer
            key={channel}
            place={{ channel }}
            label={`Message ${label}`}
            onSent={() => feed.page.value?.isPast && go(href("channel", channel))}
          />
        )}
      </View>
      {thread && <ThreadPanel channel={channel} thread={thread} label={label} />}
    </>
  );
}
