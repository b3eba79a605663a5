// Weighs what a CLI says against what its screen shows. Either can hold a wake; it takes both to allow one.
import type { Screen } from "../panes/screen.js";
import type { Provider, Reading } from "./provider.js";
import type { Signals } from "./signals.js";

export { afterHook, afterReport, isSurelyWorking, noSignals, type Signals, signalsAtLaunch } from "./signals.js";

export type PaneState = "starting" | "idle" | "draft" | "working" | "blocked" | "limit" | "exited" | "unknown";

export interface Verdict {
  readonly state: PaneState;
  readonly evidence: string;
  readonly wakeable: boolean;
  /** The text in the CLI's ordinary prompt, if that is where keys go. */
  readonly prompt?: string;
  readonly detail?: string;
  /** For the next call. */
  readonly signals: Signals;
}

type Finding = Pick<Verdict, "state" | "evidence" | "detail">;

/** `before` is the last verdict's signals, with the reports and hooks since. */
export function judge(provider: Provider, screen: Screen, before: Signals): Verdict {
  const reading = provider.readScreen(screen);
  const signals = afterReading(before, reading);
  const finding = interruption(reading, signals) ?? activity(reading, signals) ?? rest(provider, reading, signals);
  const takesKeys = !["blocked", "exited", "starting"].includes(finding.state) && !isAsking(signals);
  const prompt = takesKeys ? reading.prompt : undefined;
  return { ...finding, prompt, wakeable: finding.state === "idle" && prompt === "", signals };
}

const isAsking = ({ report, waitingId }: Signals): boolean => report === "blocked" || waitingId !== undefined;

/** Most CLIs fire no hook on Esc. A turn that was on the screen, and has given way to the prompt, is over. */
function afterReading(before: Signals, { state, prompt }: Reading): Signals {
  const signals = prompt !== undefined && !before.hasStarted ? { ...before, hasStarted: true } : before;
  const showsTurn = state === "working" || state === "blocked" || (state === "limit" && prompt === undefined);
  if (signals.turn === "announced" && showsTurn) return { ...signals, turn: "shown" };
  if (signals.turn !== "shown" || showsTurn || prompt === undefined || isAsking(signals)) return signals;
  return { ...signals, turn: undefined, question: undefined };
}

/** An exit, or something that waits for the user. */
function interruption(reading: Reading, signals: Signals): Finding | undefined {
  const { state, evidence, detail } = reading;
  if (signals.report === "gone") return { state: "exited", evidence: "it reported its exit" };
  if (state === "exited") return { state: signals.hasStarted ? state : "starting", evidence };
  if (state === "limit" && reading.prompt === undefined) return { state, evidence, detail };
  if (state !== "blocked" && !isAsking(signals)) return undefined;
  const { failure, question } = signals;
  if (failure?.isLimit) return { state: "limit", evidence: "a dialog after a usage limit", detail: failure.text };
  const begun = signals.turn ? signals.unfinished?.join(", or: ") : undefined;
  if (state === "blocked") return { state, evidence, detail: question ?? (begun || detail) };
  return { state: "blocked", evidence: "it reported a dialog", detail: question };
}

function activity({ state, evidence }: Reading, { report, turn, question }: Signals): Finding | undefined {
  if (state === "working") return { state, evidence };
  if (report === "working") return { state: "working", evidence: "it reported a running turn" };
  if (!turn) return undefined;
  if (state === "unknown" && question) return { state: "blocked", evidence: "a permission hook", detail: question };
  return { state: "working", evidence: "a hook began a turn that has not ended" };
}

function rest(provider: Provider, reading: Reading, signals: Signals): Finding {
  const { report, failure, hasStarted, isResuming } = signals;
  const { state, evidence } = reading;
  if (state === "unknown") return { state: hasStarted ? "unknown" : "starting", evidence };
  if (state === "draft" || state === "picker") return { state: "draft", evidence };
  if (isResuming) return { state: "starting", evidence: "it is loading the conversation" };
  if (report === "withdrawn" || ((provider.alwaysReports || reading.expectsReport) && !report)) {
    return { state: "starting", evidence: "it has not reported that it is ready" };
  }
  const detail = reading.detail ?? failure?.text;
  if (state === "limit") return { state, evidence, detail };
  if (failure?.isLimit) return { state: "limit", evidence: "it reported a usage limit", detail };
  return { state: "idle", evidence, detail };
}
