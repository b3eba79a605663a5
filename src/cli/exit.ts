import { failureOf } from "../shared/refusal.js";

/** One line on stderr, never a stack trace. */
export function exitWith(error: unknown): void {
  const { message, kind } = failureOf(error);
  const cause = kind === "bug" ? `Internal error: ${message}` : message;
  console.error(`agentmux: ${cause.replace(/\p{Cc}+/gu, " ")}`);
  process.exitCode = kind === "usage" ? 2 : 1;
}
