import { failureOf } from "../shared/refusal.js";
import { knownVersionGap } from "../shared/socket/connection.js";

/** One line on stderr, never a stack trace. */
export function exitWith(error: unknown): void {
  const { message, kind } = failureOf(error);
  const gap = knownVersionGap();
  const own = kind === "bug" ? `Internal error: ${message}` : message;
  const cause = gap && !own.includes(gap) ? `${own} (${gap})` : own;
  console.error(`agentmux: ${cause.replace(/\p{Cc}+/gu, " ")}`);
  process.exitCode = kind === "usage" ? 2 : 1;
}
