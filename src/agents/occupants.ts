// Turns what the user asked for into what will run in each pane, or refuses before anything has started.
import { existsSync, statSync } from "node:fs";
import { basename, resolve } from "node:path";
import which from "which";
import type { Provider } from "../../providers/provider.js";
import type { Settings } from "../settings/schema.js";
import { wordsOf } from "../shared/command-line.js";
import { bareName, checkedName, freeName } from "../shared/names.js";
import { withHome } from "../shared/places.js";
import { Refusal } from "../shared/refusal.js";
import type { Env } from "../shared/socket/protocol.js";
import { quoted, suggestion } from "../shared/text.js";
import { install, needsConsent } from "./installer.js";
import type { Driver } from "./seat.js";

export interface AgentOccupant {
  readonly kind: "agent";
  readonly name: string;
  readonly cwd: string;
  readonly provider: Provider;
  readonly program: string;
  readonly args: readonly string[];
  readonly env: Env;
  /** The part of those two that was asked for this pane, and does not come from the settings. */
  readonly own?: { readonly args: readonly string[]; readonly env: Env };
  readonly model?: string | undefined;
  readonly role?: string | undefined;
}

export type Occupant = (
  | AgentOccupant
  | { readonly kind: "command"; readonly name: string; readonly cwd: string; readonly command: string }
  | { readonly kind: "shell"; readonly name: string; readonly cwd: string }
) & {
  /** A new worktree, where the set-up command runs before the first start. */
  readonly setUpIn?: string | undefined;
  /** It runs in place of the shell. */
  readonly driver?: Driver;
  /** The settings want it in a worktree: its own, or that of this branch. */
  readonly worktree?: boolean | string | undefined;
};

/** The options that go to one agent are each a list of `NAME=VALUE`. */
export interface Wishes {
  readonly agents?: readonly string[] | undefined;
  readonly cmd?: readonly string[] | undefined;
  readonly args?: readonly string[] | undefined;
  readonly model?: readonly string[] | undefined;
  readonly role?: readonly string[] | undefined;
  readonly dir?: readonly string[] | undefined;
  readonly env?: readonly string[] | undefined;
}

interface Surroundings {
  readonly cwd: string;
  readonly path: string;
  readonly providers: readonly Provider[];
  readonly settings: Settings;
  /** Names that an unnamed pane must not get. */
  readonly taken: readonly string[];
  /** What the name of such a pane ends in. */
  readonly suffix?: string;
}

export function programOf(provider: Pick<Provider, "programs">, path: string): string | undefined {
  return (
    provider.programs.map((name) => which.sync(withHome(name), { path, nothrow: true })).find(Boolean) ?? undefined
  );
}

export function providerNamed(spelling: string, providers: readonly Provider[]): Provider {
  const provider = providers.find(({ name }) => name === spelling.toLowerCase());
  if (provider) return provider;
  const names = providers.map(({ name }) => name);
  throw new Refusal(`There is no provider ${quoted(spelling)}. ${suggestion(spelling, names)}`, true);
}

/** `reviewer` is `codex:reviewer` if the settings give that agent this provider. */
export function spelledOut(spec: string, { agents }: Settings): string {
  const provider = agents[bareName(spec)]?.provider;
  return provider && provider !== bareName(spec) ? `${provider}:${spec}` : spec;
}

export function occupantsFor(wishes: Wishes, surroundings: Surroundings): Occupant[] {
  const specs = (wishes.agents ?? []).map((spec) => {
    const [providerName = "", name] = spelledOut(spec, surroundings.settings).split(/:(.*)/s);
    return {
      provider: providerNamed(providerName, surroundings.providers),
      name: name === undefined ? name : checkedName(name),
    };
  });
  const given = specs.flatMap(({ name }) => name ?? []);
  const twice = given.find((name, index) => given.indexOf(name) < index);
  if (twice)
    throw new Refusal(`Two agents are named "${twice}". Give each its own name, as in claude:${twice}-2.`, true);
  const taken = [...surroundings.taken, ...given];
  const { suffix = "" } = surroundings;
  const claim = (base: string): string => taken[taken.push(freeName(base, taken)) - 1]!;
  const named = specs.map(({ provider, name }) => ({ provider, name: name ?? claim(provider.name + suffix) }));
  const options = perAgent(
    wishes,
    named.map(({ name }) => name),
  );
  return [
    ...named.map(({ provider, name }) => agentOccupant(provider, name, options(name), surroundings)),
    ...(wishes.cmd ?? []).map(
      (command): Occupant => ({
        kind: "command",
        name: claim(programIn(command) + suffix),
        command,
        cwd: surroundings.cwd,
      }),
    ),
  ];
}

const agentOptions = ["args", "model", "role", "dir", "env"] as const;
type AgentOptions = Record<(typeof agentOptions)[number], string[]>;

/** With one agent, `NAME=` may be left out. */
function perAgent(wishes: Wishes, names: readonly string[]): (name: string) => AgentOptions {
  const entries = agentOptions.flatMap((option) =>
    (wishes[option] ?? []).map((entry) => {
      const [, target = "", value = ""] = /^([\p{L}\p{N}][^=\s]*)=(.*)$/su.exec(entry) ?? [];
      if (names.includes(bareName(target))) return { option, name: bareName(target), value };
      const namesNobody = !target || (option === "env" && !value.includes("="));
      if (namesNobody && names.length === 1) return { option, name: names[0]!, value: entry };
      const cause = target
        ? `names no agent here: ${quoted(target)}. ${suggestion(target, names)}`
        : "must start with an agent's name and =.";
      throw new Refusal(`--${option} ${cause}`, true);
    }),
  );
  const valuesFor = (name: string, option: string): string[] =>
    entries.filter((entry) => entry.name === name && entry.option === option).map(({ value }) => value);
  return (name) => Object.fromEntries(agentOptions.map((option) => [option, valuesFor(name, option)])) as AgentOptions;
}

function agentOccupant(
  provider: Provider,
  name: string,
  options: AgentOptions,
  { cwd, path, settings }: Surroundings,
): Occupant {
  const program = programOf(provider, path);
  if (!program && Object.hasOwn(settings.paths, provider.name))
    throw new Refusal(
      `There is no program ${quoted(provider.programs[0]!)}. Correct the setting paths.${provider.name}.`,
    );
  if (!program) {
    throw new Refusal(
      `${provider.title} is not installed: no "${provider.programs[0]}" on the PATH. Install it: ${provider.install}`,
    );
  }
  const lacking = provider.needs?.find((tool) => !which.sync(tool, { path, nothrow: true }));
  if (lacking)
    throw new Refusal(
      `${provider.title} needs ${lacking} to reach the room, and it is not on the PATH. Install ${lacking}.`,
    );
  if (needsConsent(provider, process.env)) {
    throw new Refusal(
      `${provider.title} needs files in its own folder, once. Agree to them with: agentmux install ${provider.name}`,
    );
  }
  // Another version may have written other files.
  install(provider, process.env);
  const saved = { ...settings.agents[provider.name], ...settings.agents[name] };
  const role = options.role.at(-1) ?? saved.role;
  const model = options.model.at(-1) ?? (saved.model || undefined);
  const custom = settings.providers[provider.name];
  if (model && custom && !JSON.stringify(custom).includes("{model}")) {
    throw new Refusal(`${provider.title} cannot be told a model. Add model_args to [providers.${provider.name}].`);
  }
  const own = { args: options.args.flatMap(wordsOf), env: Object.fromEntries(options.env.map(variableOf)) };
  return {
    kind: "agent",
    name,
    provider,
    program,
    cwd: checkedFolder(resolve(cwd, withHome(options.dir.at(-1) ?? saved.dir ?? "."))),
    args: [...(saved.args ?? []), ...own.args],
    env: { ...settings.agents[provider.name]?.env, ...saved.env, ...own.env },
    own,
    model,
    role: role ? checkedName(role) : undefined,
    worktree: saved.worktree,
  };
}

function variableOf(assignment: string): [string, string] {
  const [, name, value] = /^(\w+)=(.*)$/s.exec(assignment) ?? [];
  if (name === undefined)
    throw new Refusal(`${quoted(assignment)} sets no variable. Write --env NAME=VARIABLE=VALUE.`, true);
  return [name, value!];
}

export function checkedFolder(path: string): string {
  if (existsSync(path) && statSync(path).isDirectory()) return path;
  throw new Refusal(`There is no folder ${path}. Create it, or name another.`);
}

/** The first word that is no assignment: `npm` for `cd app && CI=1 npm test`. */
export function programIn(command: string): string {
  if (!command.trim()) throw new Refusal('--cmd is empty. Give it a command, as in --cmd "npm test".', true);
  const words = command
    .trim()
    .replace(/^cd\s[^&;]*(&&|;)\s*/, "")
    .split(/\s+/);
  return basename(words.find((word) => !/^\w+=/.test(word) && word !== "exec") ?? "");
}
