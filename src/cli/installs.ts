// Installing the files that a CLI needs in its own folders, and the question before that.
import type { Provider } from "../../providers/provider.js";
import * as installer from "../agents/installer.js";
import { providerNamed, spelledOut } from "../agents/occupants.js";
import type { Config } from "../settings/config.js";
import { Refusal } from "../shared/refusal.js";
import { askAtTerminal } from "./ask.js";
import { isOnPath, knownProviders } from "./here.js";

interface Choice {
  readonly provider?: string | undefined;
  readonly all?: boolean | undefined;
  readonly print?: boolean | undefined;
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
    if (isOnPath(provider) && !(await installer.offerInstall(provider, process.env, askAtTerminal)))
      declined.add(provider);
  }
  const ready = agents.filter((agent) => !declined.has(providerOf(agent)));
  if (ready.length === 0 && declined.size > 0)
    throw new Refusal("Nothing was installed or started. See what it would write with: agentmux install --all --print");
  return ready;
}
