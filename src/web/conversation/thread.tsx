import { Problem } from "../parts/controls.js";
import type { Place } from "../state/feed.js";
import { may } from "../state/session.js";
import { Composer } from "./composer.js";
import { MessageList, useFeed } from "./message-list.js";

export function Thread({ place }: { place: Required<Place> }) {
  const feed = useFeed(place);
  return (
    <>
      <Problem text={feed.error.value} />
      <MessageList key={feed} feed={feed} />
      {may("say") && <Composer key={place.thread} place={place} label="Reply" />}
    </>
  );
}
