import { memberNameMax } from "./limits.js";
import { Refusal } from "./refusal.js";
import { quoted } from "./text.js";

export const operatorName = "operator";
/** The author of the notices that the room itself sends. */
export const systemName = "agentmux";
export const consoleName = "console";
export const everyone = "everyone";
export const wholeChannel = "channel";

const reserved = [operatorName, systemName, consoleName, everyone, wholeChannel];
export const namePattern = /^[\p{L}\p{N}][\p{L}\p{N}_-]*$/u;

/** A name for a pane or a member, in the lower case that it is stored in. */
export function checkedName(spelling: string): string {
  const name = spelling.normalize().toLowerCase();
  if (!namePattern.test(name) || name.length > memberNameMax) {
    throw new Refusal(
      `${quoted(spelling)} cannot be a name. Use up to ${memberNameMax} letters, digits, - and _.`,
      true,
    );
  }
  if (reserved.includes(name)) throw new Refusal(`The name "${name}" is reserved. Choose another.`, true);
  return name;
}

/** A name as it may be typed: with an @ or in capitals. */
export function bareName(spelling: string): string {
  return spelling.replace(/^@/, "").normalize().toLowerCase();
}

/** `base`, or `base-2` and so on if that is taken. Any text will do as a base. */
export function freeName(base: string, taken: readonly string[]): string {
  const cleaned = bareName(base).replace(/[^\p{L}\p{N}_]+/gu, "-");
  const stem = cleaned.replace(/^[-_]+|-+$/g, "").slice(0, memberNameMax - 4) || "pane";
  for (let number = 1; ; number++) {
    const name = number === 1 ? stem : `${stem}-${number}`;
    if (!taken.includes(name) && !reserved.includes(name)) return name;
  }
}

/** `#ops`, or `@ada+bob` for a direct conversation, which is `@bob` to ada. */
export function channelLabel(name: string, reader?: string): string {
  if (!name.startsWith("@")) return `#${name}`;
  const pair = name.slice(1).split("+");
  return `@${pair.filter((each) => each !== reader).join("+")}`;
}
