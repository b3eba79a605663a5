import { SmilePlus } from "lucide-preact";
import { matching, pick } from "../parts/picker.js";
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
