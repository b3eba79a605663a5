// The ways that CLIs word a usage limit.

/** For the text of an error that a CLI has shown as one. A model's answer may quote any of these words. */
export function soundsLikeLimit(error: string): boolean {
  return /\b429\b|(usage|rate|hour|daily|weekly|session)[ _-]limit|hit your .{0,24}limit|quota/i.test(error);
}
