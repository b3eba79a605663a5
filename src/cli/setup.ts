// The user's side of setting agents up: installs, the question before one, and standing instructions.
import { spawnSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Provider } from "../../providers/provider.js";
import * as installer from "../agents/installer.js";
import { briefing, instructionFiles, type Layer, layers } from "../agents/instructions.js";
import { occupantsFor, programOf, providerNamed, spelledOut, type Wishes } from "../agents/occupants.js";
import { Config } from "../settings/config.js";
import { writeStarter } from "../settings/starter.js";
import { checkedName, freeName } from "../shared/names.js";
import { checkoutOf, configFolder, projectFolder } from "../shared/places.js";
import { Refusal } from "../shared/refusal.js";
import { askAtTerminal } from "./ask.js";

interface Choice {
  readonly provider?: string | undefined;
  readonly all?: boolean | undefined;
  readonly print?: boolean | undefined;
}

interface InstructionChoice {
  readonly project?: boolean | undefined;
  readonly provider?: string | undefined;
  readonly role?: string | undefined;
}

export function configHere(): Config {
  return new Config(checkoutOf(process.cwd()));
}

export function knownProviders(): readonly Provider[] {
  return configHere().current.providers;
}

/** Refuses what a new server would refuse, before there is a server or a folder to clear away. */
export function checkWishes(wishes: Wishes, { current: { settings, providers } }: Config): void {
  occupantsFor(wishes, { cwd: process.cwd(), path: process.env.PATH ?? "", providers, settings, taken: [] });
}

const isOnPath = (provider: Provider): boolean => programOf(provider, process.env.PATH ?? "") !== undefined;

/** With one CLI installed, it is there twice. With none, the file names the first two that agentmux knows. */
export function init(specs: readonly string[]): { file: string; agents: string[] } {
  const config = configHere();
  const { providers } = config.current;
  const found = providers.filter(isOnPath);
  const [first, second] = (found.length > 0 ? found : providers).map(({ name }) => name);
  const names: string[] = [];
  const agents = (specs.length > 0 ? specs : [first!, second ?? `${first}:reviewer`]).map((spec) => {
    const [spelling = "", name] = spelledOut(spec, config.settings).split(/:(.*)/s);
    const provider = providerNamed(spelling, providers).name;
    names.push(freeName(name === undefined ? provider : checkedName(name), names));
    return { provider, name: names.at(-1)! };
  });
  return { file: writeStarter(config, agents), agents: names };
}

function chosen({ provider, all }: Choice, isCandidate: (provider: Provider) => boolean): Provider[] {
  if (provider !== undefined) return [providerNamed(provider, knownProviders())];
  if (!all) throw new Refusal("Name a provider, or give --all.", true);
  return knownProviders().filter((each) => each.setup && isCandidate(each));
}

function described({ file, text, inserted }: installer.Change, isOnlyShown: boolean): string {
  if (text === undefined) return `  ${isOnlyShown ? "would remove" : "removed"} ${file}`;
  if (!isOnlyShown) return `  ${inserted ? "edited" : "wrote"} ${file}`;
  return `  would ${inserted ? "edit" : "write"} ${file}:\n${(inserted ?? text).trimEnd().replace(/^/gm, "    ")}`;
}

function outcome(
  providers: readonly Provider[],
  isOnlyShown: boolean,
  change: (provider: Provider) => installer.Change[],
  hasNotice: boolean,
) {
  const results = providers.map((provider) => ({ provider, changes: change(provider) }));
  const reports = results.map(({ provider: { title, setup }, changes }) => {
    if (!setup) return `${title} is set up at each launch, and needs no files.`;
    if (changes.length === 0) return `${title}: nothing to change.`;
    return [
      `${title}:${hasNotice ? ` ${setup.notice}` : ""}`,
      ...changes.map((each) => described(each, isOnlyShown)),
    ].join("\n");
  });
  const files = results.flatMap(({ changes }) => changes.map(({ file }) => file));
  return { files, report: reports.join("\n") || "No CLI on the PATH needs files of its own." };
}

export function install(choice: Choice): { files: string[]; report: string } {
  const providers = chosen(choice, isOnPath);
  // One bad file stops all of it before anything is written.
  for (const provider of providers) installer.installChanges(provider, process.env);
  const act = choice.print ? installer.installChanges : installer.install;
  return outcome(providers, choice.print === true, (provider) => act(provider, process.env), true);
}

export function uninstall(choice: Choice): { files: string[]; report: string } {
  const act = choice.print ? installer.uninstallChanges : installer.uninstall;
  return outcome(
    chosen(choice, () => true),
    choice.print === true,
    (provider) => act(provider, process.env),
    false,
  );
}

/** Asks at the terminal for each install that these agents need. Returns the agents that can start. */
export async function offerInstalls(
  agents: readonly string[],
  { current: { settings, providers } }: Config,
): Promise<string[]> {
  const providerOf = (agent: string): Provider => providerNamed(spelledOut(agent, settings).split(":")[0]!, providers);
  const declined = new Set<Provider>();
  for (const provider of new Set(agents.map(providerOf))) {
    const changes = isOnPath(provider) ? installer.installChanges(provider, process.env) : [];
    if (changes.length === 0) continue;
    const files = changes.map(({ file }) => `  ${file}`);
    const text = [`${provider.title} needs a setup, once. ${provider.setup!.notice}`, ...files].join("\n");
    const title = `Install? agentmux uninstall ${provider.name} undoes it.`;
    if (await askAtTerminal({ title, text })) installer.install(provider, process.env);
    else declined.add(provider);
  }
  const ready = agents.filter((agent) => !declined.has(providerOf(agent)));
  if (ready.length === 0 && declined.size > 0)
    throw new Refusal("Nothing was installed or started. See what it would write with: agentmux install --all --print");
  return ready;
}

export function instructions({ provider, role }: InstructionChoice): Layer[] {
  const audience = {
    name: "NAME",
    provider: provider ? providerNamed(provider, knownProviders()).name : "",
    role: role && checkedName(role),
    checkout: checkoutOf(process.cwd()),
    isUnguarded: provider ? providerNamed(provider, knownProviders()).lacksToolHooks : false,
  };
  return [{ path: "built in", text: briefing(audience) }, ...layers(audience)];
}

export function editInstructions({ project, provider, role }: InstructionChoice): string {
  if (provider && role) throw new Refusal("Give --provider or --role, not both: each has a file of its own.", true);
  const files = instructionFiles(provider && providerNamed(provider, knownProviders()).name, role && checkedName(role));
  const file = join(project ? projectFolder(checkoutOf(process.cwd())) : configFolder(), files.at(-1)!);
  mkdirSync(dirname(file), { recursive: true });
  const editor = process.env.VISUAL || process.env.EDITOR || "vi";
  const { status } = spawnSync("/bin/sh", ["-c", `${editor} "$0"`, file], { stdio: "inherit" });
  if (status !== 0) throw new Refusal(`${editor} failed. Set EDITOR, or edit ${file} yourself.`);
  return file;
}
