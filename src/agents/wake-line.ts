// The one line that we type. It holds no message text: `!`, `/`, `@` and `$` are commands in these CLIs, and typed
// text has the user's authority.
import { counted } from "../shared/text.js";

export const wakeMark = "[agentmux]";

export function wakeLine(count: number, needsInbox: boolean): string {
  return `${wakeMark} ${counted(count, "new message")}${needsInbox ? ": call inbox" : ""}`;
}

export function isWakeLine(prompt: string): boolean {
  return /^\s*\[agentmux\] \d+ new messages?(: call inbox)?\s*$/.test(prompt);
}

/** A narrow pane wraps the line at any place, so prompts are compared without their white space. */
export function squashed(text = ""): string {
  return text.replace(/\s/g, "");
}

export function erasing(length: number): string {
  return "\x7f".repeat(length);
}
