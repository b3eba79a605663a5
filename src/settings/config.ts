// The settings in force for one checkout, and where each comes from.
import { resolve } from "node:path";
import type { Provider } from "../../providers/provider.js";
import { withHome } from "../shared/places.js";
import { Refusal } from "../shared/refusal.js";
import { quoted, suggestion } from "../shared/text.js";
import {
  defaultLayer,
  type Entry,
  fileLayer,
  type Layer,
  merged,
  projectFile,
  userFile,
  variableLayer,
} from "./load.js";
import { providersWith } from "./providers.js";
import type { Settings } from "./schema.js";
import { checkLayouts } from "./team.js";
import { readTextFile, type TextFile } from "./toml.js";
import type { Path } from "./toml-lines.js";
import { copyOf, isTrusted, trustedText, untrustedNotice } from "./trust.js";
import { watchFiles } from "./watch.js";

/** Layers put together, and checked against each other. */
export class Layered {
  readonly settings: Settings;
  readonly entries: readonly Entry[];
  readonly providers: readonly Provider[];

  constructor(readonly layers: readonly Layer[]) {
    ({ settings: this.settings, entries: this.entries } = merged(layers));
    this.providers = providersWith(this.settings);
    const names = this.providers.map(({ name }) => name);
    for (const { path, value } of this.entries) {
      const named = path[0] === "paths" ? path[1] : path[0] === "agents" && path[2] === "provider" ? value : undefined;
      if (typeof named === "string" && !names.includes(named))
        throw this.refusal(path, `there is no provider ${quoted(named)}. ${suggestion(named, names)}`);
    }
    checkLayouts(this);
  }

  get project(): Partial<Settings> {
    return this.layers.find(({ kind }) => kind === "project")?.value ?? {};
  }

  /** As the project's file has it. */
  spelling(path: Path): Path {
    return this.layers.find(({ kind }) => kind === "project")?.spelling(path) ?? path;
  }

  refusal(path: Path, problem: string): Refusal {
    const entry = this.entries.find((each) => path.every((key, at) => each.path[at] === key));
    // An empty table has no entry.
    const layer = entry?.layer ?? this.layers.findLast(({ kind }) => kind !== "variable")!;
    return layer.refusal(path, problem);
  }
}

const keptNotice = ({ message }: Refusal): string => `${message} The last good settings stay.`;

export class Config {
  /** The same object for good, so that whoever holds it sees each change. */
  readonly settings = {} as Settings;
  readonly projectFile: string;
  current!: Layered;
  /** Why a file is not in force as it stands. */
  problem: string | undefined;
  /** The project's file, if it waits for the operator's trust. */
  untrusted: TextFile | undefined;
  /** Hears that the settings or the problem have changed. */
  onChange: () => void = () => {};
  private lastTrusted: TextFile | undefined;
  /** The texts that `current` was made from. */
  private readonly kept: { user?: TextFile | undefined; project?: TextFile | undefined } = {};

  /** Refuses a broken file. An untrusted one is left out. */
  constructor(
    readonly checkout: string,
    private readonly env: NodeJS.ProcessEnv = process.env,
    readonly userPath = userFile(),
  ) {
    this.projectFile = projectFile(checkout);
    this.load();
  }

  /** Reads the files again. While one is broken or untrusted, the settings stay as they were. */
  refresh(): void {
    const { current, problem } = this;
    try {
      this.load();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.problem = keptNotice(error);
    }
    if (this.current !== current || this.problem !== problem) this.onChange();
  }

  /** Refreshes whenever a file or the trust in it changes. Returns what ends that. */
  watch(): () => void {
    return watchFiles([this.userPath, this.projectFile, copyOf(this.projectFile)], () => this.refresh());
  }

  /** For a room that comes back: a file that has changed meanwhile counts as it was last trusted, as in a running one. */
  resume(): void {
    const text = this.untrusted && trustedText(this.projectFile);
    if (text === undefined) return;
    this.lastTrusted = { path: this.projectFile, text };
    this.refresh();
  }

  /** Refuses a broken file, also one that is not trusted. */
  check(): this {
    if (this.untrusted) this.withProject(this.untrusted);
    return this;
  }

  /** What would be in force with this text as the project's file. Refuses a broken one. */
  withProject(project: TextFile): Layered {
    return this.layered(this.kept.user, project);
  }

  private layered(user: TextFile | undefined, project: TextFile | undefined): Layered {
    const own = project && this.anchored(fileLayer("project", project));
    const layers = [defaultLayer(), user && fileLayer("user", user), own, variableLayer(this.env)];
    return new Layered(layers.filter((layer) => layer !== undefined));
  }

  private load(): void {
    const user = readTextFile(this.userPath);
    const onDisk = readTextFile(this.projectFile);
    this.untrusted = onDisk && !isTrusted(onDisk) ? onDisk : undefined;
    if (onDisk && !this.untrusted) this.lastTrusted = onDisk;
    const project = onDisk && this.lastTrusted && isTrusted(this.lastTrusted) ? this.lastTrusted : undefined;
    if (!this.current || user?.text !== this.kept.user?.text || project?.text !== this.kept.project?.text) {
      this.current = this.layered(user, project);
      Object.assign(this.kept, { user, project });
      for (const name of Object.keys(this.settings)) Reflect.deleteProperty(this.settings, name);
      Object.assign(this.settings, this.current.settings);
    }
    this.problem = this.untrusted && (this.faultIn(this.untrusted) ?? untrustedNotice(this.untrusted));
  }

  private faultIn(project: TextFile): string | undefined {
    try {
      this.withProject(project);
      return undefined;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return keptNotice(error);
    }
  }

  /** A path in the project's file starts at the top of the checkout, wherever a command is run. */
  private anchored(layer: Layer): Layer {
    const whole = (path: string): string => resolve(this.checkout, withHome(path));
    const program = (path: string): string => (path.includes("/") ? whole(path) : path);
    const { agents = {}, paths = {}, providers = {} } = layer.value;
    for (const agent of Object.values(agents)) if (agent.dir !== undefined) agent.dir = whole(agent.dir);
    for (const [name, path] of Object.entries(paths)) paths[name] = program(path);
    for (const provider of Object.values(providers)) provider.command = program(provider.command);
    return layer;
  }
}
