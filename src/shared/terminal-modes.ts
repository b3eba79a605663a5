// What we switch on in the operator's terminal, and its undoing. Client and server each restore it if the other dies.

const on = (...modes: number[]): string => modes.map((mode) => `\x1b[?${mode}h`).join("");
const off = (...modes: number[]): string => modes.map((mode) => `\x1b[?${mode}l`).join("");

/** The alternate screen without wrapping, paste, focus and colour-scheme reports, and extended keys in both dialects. */
export const enterSequence = `\x1b[22;0t${on(1049, 2004, 1004, 2031)}${off(7, 1)}\x1b[>4;2m\x1b[>5u`;

export function mouseSequence(tracking: "none" | "drag" | "motion"): string {
  if (tracking === "none") return off(1003, 1002, 1000, 1006);
  return tracking === "motion" ? on(1000, 1002, 1003, 1006) : off(1003) + on(1000, 1002, 1006);
}

/** Opens with CAN, in case the output before it was cut in the middle of a sequence. */
export const leaveSequence = [
  `\x18${off(2026)}\x1b]8;;\x1b\\\x1b[0m\x1b[0 q\x1b]112\x07`,
  `\x1b[<u\x1b[>4m\x1b>${mouseSequence("none")}`,
  `${off(2031, 1004, 2004)}${on(7, 25)}${off(1049)}\x1b[23;0t`,
].join("");
