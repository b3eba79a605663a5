// Who is signed in, and the stream of the room's events.
import { computed, signal } from "@preact/signals";
import type { Me } from "../../network/wire.js";
import { ApiError, request } from "./api.js";
import type { RoomEvent } from "./types.js";

const retryMsMin = 250;
const retryMsMax = 5000;

export const me = signal<Me>({ room: "", name: "", role: "viewer", commands: [], lastEvent: 0 });
export const link = signal<"opening" | "open" | "lost" | "signed-out">("opening");

export const may = (command: string): boolean => me.value.commands.includes(command);

const listeners = new Set<(event: RoomEvent) => void>();

/** Returns the way to stop listening. */
export function onEvent(listener: (event: RoomEvent) => void): () => void {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

function emit(event: RoomEvent): void {
  for (const listener of [...listeners]) listener(event);
}

/**
 * A browser opens only six connections to one address, and each stream keeps one. So of the tabs in the background, only
 * the one that holds this lock goes on listening.
 */
const isListener = signal(false);
export const isVisible = signal(!document.hidden);
const isNeeded = computed(() => isVisible.value || isListener.value);

async function untilNeeded(wanted: boolean, ...sooner: Promise<unknown>[]): Promise<void> {
  let stop = () => {};
  const reached = new Promise<void>((resolve) => {
    stop = isNeeded.subscribe((value) => value === wanted && resolve());
  });
  await Promise.race([reached, ...sooner]);
  stop();
}

/** Hands on the events after this one. Resolves when the stream breaks, or this tab no longer needs it. */
async function listen(after: number, onOpen: () => void, onId: (id: number) => void): Promise<void> {
  const source = new EventSource(`/api/stream?after=${after}`);
  source.onopen = onOpen;
  source.onmessage = ({ data }) => {
    const event: RoomEvent = JSON.parse(data);
    onId(event.id!);
    emit(event);
  };
  source.addEventListener("panes", () => emit({ type: "panes" }));
  await untilNeeded(false, new Promise((resolve) => source.addEventListener("error", resolve)));
  source.close();
}

/** Follows the room until it turns us away. EventSource alone gives up on an HTTP error, and cannot say which. */
export async function follow(): Promise<void> {
  document.addEventListener("visibilitychange", () => {
    isVisible.value = !document.hidden;
  });
  navigator.locks.request("listener", () => {
    isListener.value = true;
    return new Promise(() => {});
  });
  let after: number | undefined;
  for (let pauseMs = retryMsMin; ; pauseMs = Math.min(retryMsMax, pauseMs * 2)) {
    await untilNeeded(true);
    try {
      me.value = await request<Me>("/api/me");
      after ??= me.value.lastEvent;
      // The room was restored from a backup, so what the page shows may never have happened.
      if (after > me.value.lastEvent) return location.reload();
      const opened = () => {
        pauseMs = retryMsMin;
        link.value = "open";
        emit({ type: "connected" });
      };
      await listen(after, opened, (id) => {
        after = id;
      });
    } catch (error) {
      if (error instanceof ApiError && error.status === 401) break;
    }
    if (!isNeeded.value) continue;
    link.value = "lost";
    await new Promise((resolve) => setTimeout(resolve, pauseMs));
  }
  link.value = "signed-out";
}
