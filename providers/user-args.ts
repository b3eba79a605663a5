// The user's own arguments, as far as they overlap with a launch recipe's.
import type { LaunchRequest } from "./provider.js";

interface Taken {
  readonly values: readonly string[];
  readonly rest: readonly string[];
}

const nameOf = (arg: string): string => arg.split("=", 1)[0]!;
const optionsEnd = (args: readonly string[]): number => (args.includes("--") ? args.indexOf("--") : args.length);

export function hasOption(args: readonly string[], names: readonly string[]): boolean {
  return args.slice(0, optionsEnd(args)).some((arg) => names.includes(nameOf(arg)));
}

/** Takes out options that have a value, given as `--name value` or `--name=value`. The value may be left out. */
export function takeOption(args: readonly string[], names: readonly string[]): Taken {
  const [values, rest]: [string[], string[]] = [[], []];
  const end = optionsEnd(args);
  for (let at = 0; at < args.length; at++) {
    const arg = args[at]!;
    if (at >= end || !names.includes(nameOf(arg))) rest.push(arg);
    else if (arg.includes("=")) values.push(arg.slice(arg.indexOf("=") + 1));
    else if (at + 1 < end && !/^--?\w/.test(args[at + 1]!)) values.push(args[++at]!);
  }
  return { values, rest };
}

interface ResumeOptions {
  /** Options that name a conversation. The first is the one that we pass. */
  readonly naming: readonly [string, ...string[]];
  /** Options without a value that pick or fork one. */
  readonly switches: readonly string[];
}

/** The user's choice of a conversation holds for the first launch. After that, the pane's own replaces it. */
export function withConversation(
  { args, conversation }: Pick<LaunchRequest, "args" | "conversation">,
  { naming, switches }: ResumeOptions,
): readonly string[] {
  if (!conversation) return args;
  return [naming[0], conversation, ...takeOption(args, naming).rest.filter((arg) => !switches.includes(arg))];
}

/** Empty if the user's arguments name a model too: some CLIs refuse a repeated option. */
export function modelArgs({ args, model }: Pick<LaunchRequest, "args" | "model">): string[] {
  return model && !hasOption(args, ["--model", "-m"]) ? ["--model", model] : [];
}
