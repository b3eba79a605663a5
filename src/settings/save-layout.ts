// `layout save`: writes the room's windows into the project's file, with an entry for each pane that needs one.
import { existsSync, lstatSync, realpathSync, statSync, writeFileSync } from "node:fs";
import { relative, resolve } from "node:path";
import { mapped } from "../../panes/layout.js";
import { writeWhole } from "../shared/disk/whole-file.js";
import { consoleName, freeName } from "../shared/names.js";
import { isWithin, withHome } from "../shared/places.js";
import { Refusal } from "../shared/refusal.js";
import type { AgentSpec, PaneSpec, WindowSpec } from "../ui/specs.js";
import { arrangementText } from "./arrangement.js";
import type { Config, Layered } from "./config.js";
import { entryOf, meaningOf } from "./team.js";
import { readTextFile, type TextFile } from "./toml.js";
import { TomlEditor } from "./toml-edit.js";
import { isTrusted, trust } from "./trust.js";

/** For a pane in a worktree, `cwd` is the same folder in the checkout that the worktree was made from. */
export type SavedPane = PaneSpec & { readonly worktree?: true | string | undefined };

export interface Saved {
  readonly file: string;
  readonly layout: string;
  readonly isTrusted: boolean;
  /** What the layout will not bring back as it is now. */
  readonly notes: readonly string[];
}

const given = (values: object): Record<string, unknown> =>
  Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined));

class Draft {
  readonly editor: TomlEditor;
  readonly notes: string[] = [];
  /** What the file would mean so far. */
  private layered: Layered;

  constructor(
    private readonly config: Config,
    text: string,
    /** No pane that needs another name may get one of these. */
    private readonly taken: string[],
  ) {
    this.editor = new TomlEditor(text);
    this.layered = config.withProject(this.file);
  }

  get file(): TextFile {
    return { path: this.config.projectFile, text: this.editor.text };
  }

  /** Returns the name that the pane has in the file. */
  describe(pane: SavedPane): string {
    const name = pane.kind === "agent" ? this.describeAgent(pane) : this.describeOther(pane);
    if (name !== pane.name)
      this.notes.push(`${pane.name} is saved as ${name}, since its name stands for something else.`);
    return name;
  }

  check(): void {
    try {
      this.layered = this.config.withProject(this.file);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      throw new Refusal(
        `Nothing was saved. Write agents, commands and layouts as [tables], so that lines can be added. ${error.message}`,
      );
    }
  }

  private describeAgent(pane: SavedPane & AgentSpec): string {
    const { provider, args = [], env = {} } = pane;
    const name = this.nameFor(pane.name, (meaning) => "provider" in meaning && meaning.provider === provider);
    const { agents } = this.layered.settings;
    const set = { ...entryOf(agents, provider), ...entryOf(agents, name) };
    const allArgs = [...(this.argsSetFor(pane) ?? []), ...args];
    const isElsewhere = resolve(this.config.checkout, withHome(set.dir ?? ".")) !== pane.cwd;
    const differences = given({
      provider: meaningOf(name, this.layered) ? undefined : provider,
      model: (pane.model || "") === (set.model ?? "") ? undefined : (pane.model ?? ""),
      role: (pane.role || "") === (set.role ?? "") ? undefined : (pane.role ?? ""),
      args: `${allArgs}` === `${set.args ?? []}` ? undefined : allArgs,
      dir: isElsewhere ? this.written(pane.cwd) : undefined,
      worktree: Boolean(pane.worktree) === Boolean(set.worktree) ? undefined : (pane.worktree ?? false),
    });
    // A key that the user wrote stays, and other layouts may count on it.
    const own = entryOf(this.layered.project.agents ?? {}, name) ?? {};
    const kept = Object.keys(differences).filter((key) => key in own);
    if (kept.length > 0)
      this.notes.push(`${name} runs with another ${kept.join(" and ")} than [agents.${name}], which stays.`);
    if (Object.keys(env).length > 0)
      this.notes.push(`The variables of ${name} are left out, since they may be secrets.`);
    this.add(["agents", name], Object.fromEntries(Object.entries(differences).filter(([key]) => !kept.includes(key))));
    return name;
  }

  /** Those that came from the settings in force, which the draft may have outgrown. */
  private argsSetFor({ name, provider }: SavedPane & AgentSpec): readonly string[] | undefined {
    const { agents } = this.config.settings;
    return entryOf(agents, name)?.args ?? entryOf(agents, provider)?.args;
  }

  /** A shell goes where its user takes it, so only a command's folder has to match its entry. */
  private describeOther(pane: Exclude<SavedPane, AgentSpec>): string {
    const run = pane.kind === "command" ? pane.command : undefined;
    const isHere = (dir = "."): boolean => !run || resolve(this.config.checkout, withHome(dir)) === pane.cwd;
    const name = this.nameFor(
      pane.name,
      (meaning) => !("provider" in meaning) && meaning.run === run && isHere(meaning.dir),
    );
    if (meaningOf(name, this.layered)) return name;
    const entry = given({ run, dir: isHere() ? undefined : this.written(pane.cwd), worktree: run && pane.worktree });
    this.add(["commands"], { [name]: Object.keys(entry).length === 1 ? run : entry });
    return name;
  }

  /** Its own name or the next one like it that means this pane, or nothing yet. */
  private nameFor(own: string, fits: (meaning: NonNullable<ReturnType<typeof meaningOf>>) => boolean): string {
    for (let name = own; ; name = freeName(`${own}-pane`, this.taken)) {
      this.taken.push(name);
      const meaning = meaningOf(name, this.layered);
      if (!meaning || fits(meaning)) return name;
    }
  }

  private written(folder: string): string {
    return isWithin(folder, this.config.checkout) ? relative(this.config.checkout, folder) || "." : folder;
  }

  private add(table: string[], values: Record<string, unknown>): void {
    if (Object.keys(values).length === 0) return;
    this.editor.set(this.layered.spelling(table), values);
    this.check();
  }

  /** One line that says it all stays one line. */
  setLayout(name: string, windows: Readonly<Record<string, string>>): void {
    const path = this.layered.spelling(["layouts", name]);
    const former = entryOf(this.layered.project.layouts ?? {}, name);
    const texts = Object.values(windows);
    if (typeof former === "string" && texts.length === 1 && this.editor.has(path.slice(0, 1))) {
      this.editor.set(path.slice(0, 1), { [path[1]!]: texts[0] });
    } else {
      const gone = Object.keys(former ?? {}).filter((window) => !Object.hasOwn(windows, window));
      for (const each of this.editor.has(path) ? gone.map((window) => [...path, window]) : [path])
        this.editor.remove(each);
      this.editor.set(path, windows);
    }
    this.check();
  }
}

function windowTexts(windows: readonly WindowSpec[], names: ReadonlyMap<string, string>): Record<string, string> {
  const texts = new Map<string, string>();
  for (const window of windows) {
    const panes = window.panes.flatMap((name) => names.get(name) ?? []);
    const layout = window.layout && mapped(window.layout, (name) => names.get(name));
    // A key that is a number would be read before the others.
    const base = window.name!.replace(/^\d+$/, "window-$&");
    const key = texts.has(base) ? freeName(base, [...texts.keys()]) : base;
    if (panes.length > 0) texts.set(key, arrangementText({ ...window, panes, layout }));
  }
  return Object.fromEntries(texts);
}

/** In one step, and never through a link that a cloned repository points at a file of the user's. */
function replaceFile({ path, text }: TextFile, checkout: string): void {
  const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  if (isLink && !(existsSync(path) && isWithin(realpathSync(path), checkout)))
    throw new Refusal(`${path} links out of the checkout, so nothing was saved. Make it a plain file.`);
  const target = isLink ? realpathSync(path) : path;
  const mode = statSync(target, { throwIfNoEntry: false })?.mode ?? 0o666;
  writeWhole(target, (draft) => writeFileSync(draft, text), mode);
}

/** Each window must have a name. The result is trusted only if the text that it was made from was. */
export function saveLayout(
  config: Config,
  layout: string,
  panes: readonly SavedPane[],
  windows: readonly WindowSpec[],
): Saved {
  const former = readTextFile(config.projectFile);
  const wasTrusted = !former || isTrusted(former);
  const draft = new Draft(
    config,
    former?.text ?? "",
    panes.map(({ name }) => name),
  );
  // What [agents.claude] says holds for every agent of that provider, so the others are described against it.
  const isNamesake = (pane: SavedPane): number => Number(pane.kind === "agent" && pane.name === pane.provider);
  const ordered = panes.toSorted((a, b) => isNamesake(b) - isNamesake(a));
  const names = new Map(ordered.map((pane) => [pane.name, draft.describe(pane)])).set(consoleName, consoleName);
  draft.setLayout(layout, windowTexts(windows, names));
  replaceFile(draft.file, config.checkout);
  if (wasTrusted) trust(draft.file);
  return { file: config.projectFile, layout, isTrusted: wasTrusted, notes: draft.notes };
}
