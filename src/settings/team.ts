// Which panes and windows a layout stands for.
import { resolve } from "node:path";
import type { AgentOccupant, Occupant } from "../agents/occupants.js";
import { bareName, consoleName } from "../shared/names.js";
import { withHome } from "../shared/places.js";
import { Refusal } from "../shared/refusal.js";
import { nearSpelling, quoted, suggestion } from "../shared/text.js";
import type { WindowSpec } from "../ui/specs.js";
import { parseArrangement } from "./arrangement.js";
import type { Layered } from "./config.js";

export const defaultLayout = "default";

export interface TeamSpec {
  /** As `up` takes them: `PROVIDER:NAME`. */
  readonly agents: readonly string[];
  readonly others: readonly Exclude<Occupant, AgentOccupant>[];
  readonly windows: readonly WindowSpec[];
}

type Meaning =
  | { readonly provider: string }
  | {
      readonly run?: string | undefined;
      readonly dir?: string | undefined;
      readonly worktree?: boolean | string | undefined;
    };

export function entryOf<Value>(table: Readonly<Record<string, Value>>, name: string): Value | undefined {
  return Object.hasOwn(table, name) ? table[name] : undefined;
}

/** A provider's name and `shell` need no entry, and neither do `claude-2` and the like. */
export function meaningOf(name: string, { settings, providers }: Layered): Meaning | undefined {
  const command = entryOf(settings.commands, name);
  if (command !== undefined) return typeof command === "string" ? { run: command } : command;
  const stem = name.replace(/-\d+$/, "");
  const namesake = [name, stem].find((own) => providers.some((provider) => provider.name === own));
  const provider = entryOf(settings.agents, name)?.provider ?? namesake;
  if (provider) return { provider };
  return stem === "shell" ? {} : undefined;
}

function windowsOf(layout: string | Readonly<Record<string, string>>): WindowSpec[] {
  if (typeof layout === "string") return [parseArrangement(layout)];
  return Object.entries(layout).map(([name, text]) => ({ ...parseArrangement(text), name }));
}

export function checkLayouts(layered: Layered): void {
  const { settings, providers } = layered;
  const both = Object.keys(settings.commands).find((name) => entryOf(settings.agents, name)?.provider);
  if (both) throw layered.refusal(["agents", both, "provider"], `${both} is a command too. Give one another name.`);
  const known = [settings.agents, settings.commands].flatMap(Object.keys);
  const choices = [...new Set([...known, consoleName, "shell", ...providers.map(({ name }) => name)])];
  for (const [layoutName, layout] of Object.entries(settings.layouts)) {
    const seen = new Set<string>();
    for (const window of windowsOf(layout)) {
      const refusal = (problem: string): Refusal =>
        layered.refusal(["layouts", layoutName, ...(window.name === undefined ? [] : [window.name])], problem);
      for (const name of window.panes) {
        if (seen.has(name)) throw refusal(`${name} is in this layout twice. A pane has one place.`);
        seen.add(name);
        if (name === consoleName || meaningOf(name, layered)) continue;
        const advice = known.includes(name) ? `Give [agents.${name}] a provider.` : suggestion(name, choices);
        throw refusal(`there is no agent or command ${quoted(name)}. ${advice}`);
      }
    }
  }
}

/** An entry without a provider only sets up an agent that is named elsewhere, so `[agents.cluade]` would go unnoticed. */
function checkSpelling(name: string, layered: Layered): void {
  const providers = layered.providers.map((provider) => provider.name);
  const near = meaningOf(name, layered) ? undefined : nearSpelling(name, providers);
  if (near) throw layered.refusal(["agents", name], `it has no provider. Give it one, or did you mean ${near}?`);
}

function chosenWindows(layered: Layered, spelling: string | undefined): WindowSpec[] {
  const { layouts } = layered.settings;
  if (spelling !== undefined) {
    const named = entryOf(layouts, bareName(spelling));
    if (named !== undefined) return windowsOf(named);
    throw new Refusal(`There is no layout ${quoted(spelling)}. ${suggestion(spelling, Object.keys(layouts))}`);
  }
  const { layouts: own = {}, agents = {}, commands = {} } = layered.project;
  const ofProject = own[defaultLayout] ?? Object.values(own)[0];
  if (ofProject !== undefined) return windowsOf(ofProject);
  for (const name of Object.keys(agents)) checkSpelling(name, layered);
  const panes = Object.keys({ ...agents, ...commands }).filter((name) => meaningOf(name, layered));
  if (panes.length > 0) return [{ panes: [...panes, consoleName] }];
  return windowsOf(layouts[defaultLayout] ?? {});
}

/** Without a name, the project's team, or else the user's default layout. Undefined if there is neither. */
export function teamOf(layered: Layered, checkout: string, layoutName: string | undefined): TeamSpec | undefined {
  const windows = chosenWindows(layered, layoutName);
  const names = windows.flatMap(({ panes }) => panes).filter((name) => name !== consoleName);
  if (names.length === 0 && layoutName !== undefined)
    throw new Refusal(`The layout ${quoted(layoutName)} starts nothing. Put an agent, a command or a shell in it.`);
  if (names.length === 0) return undefined;
  const agents: string[] = [];
  const others: TeamSpec["others"][number][] = [];
  for (const name of names) {
    const meaning = meaningOf(name, layered)!;
    if ("provider" in meaning) agents.push(`${meaning.provider}:${name}`);
    else {
      const place = { name, cwd: resolve(checkout, withHome(meaning.dir ?? ".")), worktree: meaning.worktree };
      others.push(meaning.run ? { ...place, kind: "command", command: meaning.run } : { ...place, kind: "shell" });
    }
  }
  return { agents, others, windows };
}
