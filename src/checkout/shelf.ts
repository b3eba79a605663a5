// Where a checkout's snapshots are kept: in its own repository, or for a plain folder in one of ours.
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { type GitOptions, type GitResult, git, isRepository, runGit } from "./git.js";

/** A plain folder seldom has a .gitignore. */
const plainExcludes = "node_modules/\n.venv/\n__pycache__/\n";
const asBytes = "* -text -filter -ident -working-tree-encoding\n";
/** Our index is one whole file that trusts nothing but the disk. */
const switchedOff = ["core.splitIndex", "core.safecrlf", "core.ignoreStat", "index.sparse"];
const indexSettings = switchedOff.flatMap((name) => ["-c", `${name}=false`]);

/** Where the user's repository keeps its parts. */
interface Parts {
  readonly index: string;
  readonly objects: string;
}

const keyOf = (text: string): string => createHash("sha256").update(text).digest("hex").slice(0, 12);

export class Shelf {
  readonly index: string;
  private readonly folder: string;
  private readonly ownRepository: string;
  /** A repository that is nothing but attributes, since only a repository's own outrank the checkout's. */
  private readonly verbatim: string;
  private parts: Parts | undefined;
  /** Rooms that share a repository each have their own refs. A ref names a tree, so `git log --all` shows none. */
  private readonly refs: string;

  constructor(
    readonly checkout: string,
    roomFolder: string,
  ) {
    this.folder = join(roomFolder, "snapshots", keyOf(checkout));
    this.index = join(this.folder, "index");
    this.ownRepository = join(this.folder, "git");
    this.verbatim = join(this.folder, "verbatim");
    this.refs = `refs/agentmux/${keyOf(roomFolder)}`;
  }

  get isPlain(): boolean {
    return !isRepository(this.checkout);
  }

  /** The variables that point git at the snapshots and at our index. */
  get env(): Record<string, string> {
    const repository = { GIT_DIR: this.ownRepository, GIT_WORK_TREE: this.checkout };
    return { ...(this.isPlain ? repository : {}), GIT_INDEX_FILE: this.index };
  }

  run(args: readonly string[], options: GitOptions = {}): Promise<GitResult> {
    return runGit(this.checkout, [...indexSettings, ...args], { ...options, env: { ...this.env, ...options.env } });
  }

  /** Undefined in a plain folder, and before `prepare`. */
  get usersIndex(): string | undefined {
    return this.parts?.index;
  }

  /** For a command that reads or writes the checkout's files: git converts no line ending and runs no filter. */
  runVerbatim(args: readonly string[], options: GitOptions = {}): Promise<GitResult> {
    if (!this.parts) return this.run(args, options);
    const env = { GIT_DIR: this.verbatim, GIT_WORK_TREE: this.checkout, GIT_OBJECT_DIRECTORY: this.parts.objects };
    return this.run(args, { ...options, env: { ...env, ...options.env } });
  }

  async text(args: readonly string[], options: GitOptions = {}): Promise<string> {
    return (await this.run(args, options)).stdout.toString().trimEnd();
  }

  async prepare(): Promise<void> {
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    if (this.isPlain !== existsSync(join(this.ownRepository, "info/attributes"))) await this.changeRepository();
    if (!this.isPlain && !(this.parts && existsSync(this.verbatim))) this.parts = await this.findParts();
  }

  private async findParts(): Promise<Parts> {
    const names = ["index", "objects", "config", "config.worktree"].flatMap((name) => ["--git-path", name]);
    const [format, ...paths] = (await git(this.checkout, ["rev-parse", "--show-object-format", ...names])).split("\n");
    const [index = "", objects = "", ...configs] = paths.map((path) => resolve(this.checkout, path));
    await rm(this.verbatim, { force: true, recursive: true });
    await this.makeRepository(this.verbatim, [`--object-format=${format}`]);
    for (const config of configs) {
      await git(this.folder, ["config", "--file", join(this.verbatim, "config"), "--add", "include.path", config]);
    }
    return { index, objects };
  }

  private async makeRepository(path: string, flags: readonly string[] = []): Promise<void> {
    await git(this.folder, ["init", "--quiet", "--bare", "--template=", ...flags, path]);
    await mkdir(join(path, "info"), { recursive: true });
    await writeFile(join(path, "info/exclude"), plainExcludes);
    await writeFile(join(path, "info/attributes"), asBytes);
  }

  /** Makes our repository for a plain folder, and empties it into the folder's own once `git init` has run there. */
  private async changeRepository(): Promise<void> {
    if (this.isPlain) await this.makeRepository(this.ownRepository);
    else {
      const quietly = ["--quiet", "--no-write-fetch-head", "--no-auto-gc", "--no-tags", "--no-recurse-submodules"];
      await git(this.checkout, ["fetch", ...quietly, this.ownRepository, `${this.refs}/*:${this.refs}/*`]);
      await rm(this.ownRepository, { recursive: true });
    }
    await this.dropIndex();
  }

  async dropIndex(): Promise<void> {
    this.parts = undefined;
    await Promise.all([this.index, `${this.index}.lock`].map((file) => rm(file, { force: true })));
  }

  async keep(tree: string): Promise<void> {
    await this.run(["update-ref", `${this.refs}/${tree}`, tree]);
  }

  /** After the room has been renamed: its refs were named after the folder that it had. */
  async takeOverFrom(formerRoomFolder: string): Promise<void> {
    const former = new Shelf(this.checkout, formerRoomFolder).refs;
    const trees = (await this.text(["for-each-ref", "--format=%(objectname)", former])).split("\n").filter(Boolean);
    const moves = trees.map((tree) => `update ${this.refs}/${tree} ${tree}\ndelete ${former}/${tree}\n`);
    await this.run(["update-ref", "--stdin"], { input: moves.join("") });
  }

  async has(tree: string): Promise<boolean> {
    return (await this.run(["cat-file", "-e", tree], { okCodes: [1] })).code === 0;
  }

  /** In the user's repository, their own `git gc` frees the space. */
  async keepOnly(trees: ReadonlySet<string>): Promise<void> {
    const kept = (await this.text(["for-each-ref", "--format=%(objectname)", this.refs])).split("\n");
    const old = kept.filter((tree) => tree && !trees.has(tree));
    if (old.length === 0) return;
    await this.run(["update-ref", "--stdin"], { input: old.map((tree) => `delete ${this.refs}/${tree}\n`).join("") });
    if (this.isPlain) await this.run(["prune"]);
  }
}
