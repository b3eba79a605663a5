import { Check, CheckCheck, CircleAlert, Clock } from "lucide-preact";
import type { Receipt } from "../../room/types.js";
import { receiptText } from "../../shared/texts/message-text.js";
import { isPerson, memberNamed } from "../state/room.js";
import { may, me } from "../state/session.js";
import { act } from "../state/toasts.js";
import type { Message } from "../state/types.js";

/** Beyond this many, those that went well are only counted. */
const namedReceiptsMax = 4;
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
