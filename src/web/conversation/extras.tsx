// What hangs on a message: its files, reactions and receipts.
import { Check, CheckCheck, CircleAlert, Clock, FileText, SmilePlus } from "lucide-preact";
import type { Receipt } from "../../room/types.js";
import { visible } from "../../shared/texts/file-lists.js";
import { receiptText, sizeText } from "../../shared/texts/message-text.js";
import { matching, pick } from "../parts/picker.js";
import { isPerson, memberNamed } from "../state/room.js";
import { may, me } from "../state/session.js";
import { act } from "../state/toasts.js";
import type { Message } from "../state/types.js";

const emoji = Object.entries({
  "thumbs up": "👍",
  done: "✅",
  looking: "👀",
  celebrate: "🎉",
  heart: "❤️",
  thanks: "🙏",
  "ship it": "🚀",
  laugh: "😄",
  thinking: "🤔",
  "thumbs down": "👎",
  no: "❌",
  bug: "🐛",
});
/** Beyond this many, those that went well are only counted. */
const namedReceiptsMax = 4;

export function pickReaction(id: number): void {
  const choice = (label: string, emoji: string, mark = emoji) => ({
    label,
    mark: <span class="emoji">{mark}</span>,
    choose: () => act("react", { id, emoji }),
  });
  const usual = emoji.map(([label, each]) => choice(label, each));
  pick("React", "An emoji, or one word", (typed) => [
    ...matching(usual, typed),
    ...(typed.trim() ? [choice(`React with “${typed.trim()}”`, typed, "+")] : []),
  ]);
}

export function Attachments({ message: { attachments = [] } }: { message: Message }) {
  return (
    <div class="attachments">
      {attachments.map((file) => (
        <a key={file.url} class="attachment" href={file.url} download={file.name}>
          {/\.(png|jpe?g|gif|webp)$/i.test(file.name) && <img src={file.url} alt="" loading="lazy" />}
          <span>
            <FileText />
            <b>{visible(file.name)}</b>
            <span class="muted">{sizeText(file)}</span>
          </span>
        </a>
      ))}
    </div>
  );
}

export function Reactions({ message: { id, reactions = [] } }: { message: Message }) {
  if (reactions.length === 0) return null;
  return (
    <div class="reactions">
      {reactions.map(({ emoji, by }) => {
        const isMine = by.includes(me.value.name);
        return (
          <button
            key={emoji}
            type="button"
            title={by.join(", ")}
            aria-pressed={isMine}
            disabled={!may("react")}
            onClick={() => act("react", { id, emoji, remove: isMine })}
          >
            {emoji} <b>{by.length}</b>
          </button>
        );
      })}
      {may("react") && (
        <button type="button" aria-label="Add another reaction" onClick={() => pickReaction(id)}>
          <SmilePlus />
        </button>
      )}
    </div>
  );
}

const receiptIcons = { queued: Clock, typed: Clock, delivered: Check, acked: CheckCheck, failed: CircleAlert };

export function Receipts({ message: { id, from, receipts } }: { message: Message }) {
  // Mail that wakes nobody is not worth a line until it is acked.
  const isNews = ({ to, state, urgency }: Receipt): boolean =>
    state === "acked" || (urgency !== "quiet" && !isPerson(memberNamed(to)));
  const all = receipts.filter(isNews).sort((a, b) => a.to.localeCompare(b.to));
  const named = all.length <= namedReceiptsMax ? all : all.filter(({ state }) => state === "failed");
  const counted = Object.keys(receiptIcons).flatMap((state) => {
    const names = all.filter((each) => each.state === state && !named.includes(each)).map(({ to }) => to);
    return names.length > 0
      ? { state: state as Receipt["state"], text: `${names.length} ${state}`, title: names.join(", ") }
      : [];
  });
  const lines = [
    ...named.map((each) => ({ state: each.state, text: receiptText(each), title: undefined })),
    ...counted,
  ];
  const mayRetry = from === me.value.name && may("deliveries retry") && all.some(({ state }) => state === "failed");
  return (
    <div class="receipts">
      {lines.map(({ state, text, title }) => {
        const Icon = receiptIcons[state];
        return (
          <span key={text} class={state} title={title}>
            <Icon /> {text}
          </span>
        );
      })}
      {mayRetry && (
        <button type="button" class="link" onClick={() => act("deliveries retry", { id })}>
          Try again
        </button>
      )}
    </div>
  );
}
