import { signal } from "@preact/signals";
import { call } from "./api.js";

const shownMs = 8000;

export const toast = signal<{ text: string; isError: boolean } | undefined>();
let timer: ReturnType<typeof setTimeout> | undefined;

export function tell(text: string, isError = false): void {
  toast.value = { text, isError };
  clearTimeout(timer);
  timer = setTimeout(dismiss, shownMs);
}

export function dismiss(): void {
  toast.value = undefined;
}

export const complain = (error: Error): undefined => void tell(error.message, true);

/** Runs a command for a click or a key, and shows a refusal. */
export const act = <Result>(command: string, input: object = {}): Promise<Result | undefined> =>
  call<Result>(command, input).catch(complain);

export function copy(text: string): void {
  navigator.clipboard.writeText(text).then(() => tell("Copied."), complain);
}
