// What a run reads from an agent's pane.
import type { Seat } from "../../agents/seat.js";
import type { Wait } from "../entries.js";

export function waitOf({ name, need, agent, state }: Seat): Wait | null {
  if (need) return { kind: need.kind === "limit" ? "limit" : "operator", text: `${name} ${need.text}` };
  const hold = agent?.waker.hold;
  const isLasting =
    hold && !hold.until && (hold.state ?? state) === state && state !== "working" && state !== "starting";
  return isLasting ? { kind: "operator", text: `${name} ${hold.reason}` } : null;
}

export function lastWordsOf({ pane }: Seat): string {
  return pane.emulator.screen().rows.join("\n").trim().split("\n").slice(-15).join("\n");
}
