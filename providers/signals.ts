// What a CLI has said about itself, through status reports and hooks.
import type { StatusReport } from "../panes/signals.js";
import { soundsLikeLimit } from "./limits.js";
import type { HookEvent, Provider, ToolUse } from "./provider.js";

export interface Signals {
  /** Its latest status report. `withdrawn` is a report taken back during start-up, `gone` one taken back later. */
  readonly report?: "ready" | "working" | "blocked" | "withdrawn" | "gone";
  /** The id of a report that says one dialog or background task waits for the user. */
  readonly waitingId?: string;
  /** A turn that a hook began and nothing has ended. It is `shown` once the screen has shown it too. */
  readonly turn?: "announced" | "shown";
  /** What it last asked the user. */
  readonly question?: string;
  /** The commands and edits that it has begun and not finished. With no permission hook, a dialog is about one of them. */
  readonly unfinished?: readonly string[];
  /** How the last turn failed. */
  readonly failure?: { readonly text?: string; readonly isLimit: boolean };
  /** It is loading a conversation. Its first hook says that it is done. */
  readonly isResuming?: boolean;
  /** Start-up is over: it has shown its prompt or begun a turn. */
  readonly hasStarted: boolean;
}

export const noSignals: Signals = { hasStarted: false };

export function signalsAtLaunch(provider: Provider, isResumed: boolean): Signals {
  return isResumed && provider.resumesLate ? { ...noSignals, isResuming: true } : noSignals;
}

export function afterReport(signals: Signals, { state, id, message }: StatusReport): Signals {
  if (id !== undefined) {
    if (state === "blocked") return { ...signals, waitingId: id, question: message };
    return id === signals.waitingId ? { ...signals, waitingId: undefined, question: undefined } : signals;
  }
  const { hasStarted, failure, question } = signals;
  switch (state) {
    case "working":
      return { report: "working", hasStarted: true };
    case "blocked":
      return { report: "blocked", hasStarted, failure, question: message ?? question };
    case "idle":
    case "done":
      return { report: "ready", hasStarted, failure };
    case "error": {
      const isLimit = failure?.isLimit === true || soundsLikeLimit(message ?? "");
      return { report: "ready", hasStarted, failure: { text: message ?? failure?.text, isLimit } };
    }
    case "clear":
      return { report: hasStarted ? "gone" : "withdrawn", hasStarted };
    default:
      // A state that we do not know is no reason to go on believing the last one.
      return { ...signals, report: "withdrawn" };
  }
}

export function afterHook(before: Signals, event: HookEvent): Signals {
  const signals = before.isResuming ? { ...before, isResuming: false } : before;
  switch (event.type) {
    case "prompt":
      return { ...signals, turn: "announced", failure: undefined, unfinished: undefined, hasStarted: true };
    case "permission":
      return { ...signals, question: described(event.tool) };
    case "before-tool":
      if (!event.tool.command && !event.tool.paths) return signals;
      return { ...signals, unfinished: [...(signals.unfinished ?? []), described(event.tool)] };
    case "after-tool": {
      const unfinished = signals.unfinished?.filter((each) => each !== described(event.tool));
      // Tool hooks begin no turn: a background command or a subagent can outlive one.
      return { ...signals, unfinished, question: signals.report === "blocked" ? signals.question : undefined };
    }
    case "abort": {
      const failure = event.error || event.isLimit ? { text: event.error, isLimit: event.isLimit } : undefined;
      return { ...signals, turn: undefined, question: undefined, failure };
    }
    case "stop":
    case "end":
      return { ...signals, turn: undefined, question: undefined, failure: undefined };
    default:
      return signals;
  }
}

function described({ name, command, paths = [] }: ToolUse): string {
  return command ?? [name, ...paths].join(" ");
}

/** The CLI's own reports settle it, so there is no need to read the screen. */
export function isSurelyWorking(signals: Signals): boolean {
  return signals.report === "working" && signals.waitingId === undefined;
}
