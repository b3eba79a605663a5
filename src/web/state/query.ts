// An answer of the room's that is asked for again when an event may have changed it.

import { signal } from "@preact/signals";
import { useEffect, useMemo } from "preact/hooks";
import { coalesced } from "../../shared/flow/coalesced.js";
import { onEvent } from "./session.js";

/** However many events come, one question is asked no more often than this. */
const gapMs = 250;

export class Query<Result> {
  readonly result = signal<Result | undefined>();
  readonly error = signal<string | undefined>();

  constructor(
    private readonly load: () => Promise<Result>,
    private readonly changedBy: RegExp,
  ) {}

  /** Returns the way to stop following. */
  follow(): () => void {
    return onEvent(({ type }) => (type === "connected" || this.changedBy.test(type)) && this.refresh());
  }

  readonly refresh = coalesced(async () => {
    try {
      this.result.value = await this.load();
      this.error.value = undefined;
    } catch (error) {
      this.error.value = (error as Error).message;
    }
    await new Promise((resolve) => setTimeout(resolve, gapMs));
  });
}

export const noEvent = /^$/;

export function useQuery<Result>(load: () => Promise<Result>, changedBy: RegExp, key = ""): Query<Result> {
  const query = useMemo(() => new Query(load, changedBy), [key]);
  useEffect(() => {
    query.refresh();
    return query.follow();
  }, [query]);
  return query;
}
