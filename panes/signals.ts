// What a program tells its terminal besides drawing: the bell, notifications, the clipboard and its own status.
import type { Terminal } from "@xterm/headless";

export type Signal =
  | { type: "bell" }
  | { type: "title" }
  | { type: "notification"; text: string }
  | { type: "clipboard"; selections: string; base64: string }
  | { type: "status"; report: StatusReport };

/** An OSC 7501 report: `state=blocked:kind=permission:msg=<base64>`. */
export interface StatusReport {
  readonly state: string;
  readonly kind?: string;
  /** Set when the report is about one task or dialog and not about the program as a whole. */
  readonly id?: string;
  readonly message?: string;
}

const labelLengthMax = 256;

/** Text from a program that we show or pass on: one short line that cannot end an escape sequence. */
export function asLabel(text: string): string {
  return text.slice(0, labelLengthMax).replace(/\p{Cc}/gu, " ");
}

export function listenForSignals(
  terminal: Terminal,
  reply: (text: string) => void,
  emit: (signal: Signal) => void,
): void {
  const on = (code: number, handle: (data: string) => void): void => {
    terminal.parser.registerOscHandler(code, (data) => {
      handle(data);
      return true;
    });
  };
  const notify = (text: string): void => emit({ type: "notification", text: asLabel(text) });

  terminal.onBell(() => emit({ type: "bell" }));
  // ConEmu's progress and folder reports share OSC 9, and open with a number.
  on(9, (data) => /^\d+(;|$)/.test(data) || notify(data));
  on(777, (data) => data.startsWith("notify;") && notify(data.split(";").slice(1).filter(Boolean).join(": ")));
  on(99, (data) => {
    const [, metadata = "", payload = ""] = /^([^;]*);(.*)$/s.exec(data) ?? [];
    if (!payload || /(^|:)p=(?!title|body)/.test(metadata)) return;
    notify(/(^|:)e=1/.test(metadata) ? Buffer.from(payload, "base64").toString() : payload);
  });
  on(52, (data) => {
    // A read (`?`) is never passed on: it would hand the operator's clipboard to any program that prints.
    const [, selections, base64] = /^([cpqs0-7]{0,12});([A-Za-z0-9+/]+=*)$/.exec(data) ?? [];
    if (base64) emit({ type: "clipboard", selections: selections || "c", base64 });
  });
  on(7501, (data) => {
    if (data === "?") return reply("\x1b]7501;?\x1b\\");
    const field = (name: string): string | undefined => new RegExp(`(?:^|:)${name}=([^:]{0,4096})`).exec(data)?.[1];
    const [state, message] = [field("state"), field("msg")];
    if (!state) return;
    const text = message && asLabel(Buffer.from(message, "base64").toString());
    emit({ type: "status", report: { state, kind: field("kind"), id: field("id"), message: text } });
  });
}
