// Files in a CLI's own folders, for the CLIs that cannot be set up per launch. Removing them restores every byte.
import { isUtf8 } from "node:buffer";
import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import {
  applyEdits,
  findNodeAtLocation,
  getNodeValue,
  modify,
  type Node,
  type ParseError,
  parseTree,
} from "jsonc-parser";
import type { Environment, Provider } from "../../providers/provider.js";
import { dataFolder } from "../shared/places.js";
import type { Ask } from "../shared/question.js";
import { Refusal } from "../shared/refusal.js";

export interface Change {
  readonly file: string;
  /** Undefined removes the file. */
  readonly text: string | undefined;
  /** For a file of the user's: the part of it that is ours. */
  readonly inserted?: string;
}

/** What an install added, so that an uninstall takes out that and no more. */
interface Ledger {
  readonly folders: string[];
  readonly files: string[];
  readonly insertions: Record<string, string>;
}

const ledgerFile = ({ name }: Provider): string => join(dataFolder(), "installed", `${name}.json`);

function textIn(file: string): string | undefined {
  if (!existsSync(file)) return undefined;
  const bytes = readFileSync(file);
  // Decoding and writing back would change them.
  if (!isUtf8(bytes))
    throw new Refusal(`${file} is not UTF-8, so nothing was changed. Save it as UTF-8 and try again.`);
  return bytes.toString();
}

function ledgerOf(provider: Provider): Ledger {
  return JSON.parse(textIn(ledgerFile(provider)) ?? '{"folders":[],"files":[],"insertions":{}}');
}

/** A blank in place of a BOM keeps every offset as it is in the file. */
const parsable = (text: string): string => text.replace(/^\ufeff/, " ");

function treeOf(file: string, text: string): Node {
  const errors: ParseError[] = [];
  const tree = parseTree(parsable(text), errors);
  if (tree?.type === "object" && errors.length === 0) return tree;
  const line = text.slice(0, errors[0]?.offset ?? 0).split("\n").length;
  throw new Refusal(`${file}:${line} is not a valid JSON object, so nothing was changed. Correct it and try again.`);
}

function valueAt(file: string, text: string, path: string[]): unknown {
  let node = text.trim() ? treeOf(file, text) : undefined;
  for (const [depth, key] of path.entries()) {
    if (node && node.type !== "object") {
      const parent = path.slice(0, depth).join(".");
      throw new Refusal(`${parent} in ${file} is not an object, so nothing was changed. Correct it and try again.`);
    }
    node = node && findNodeAtLocation(node, [key]);
  }
  // The parser's objects have no prototype, and would equal nothing of ours.
  return node && structuredClone(getNodeValue(node));
}

/** What `install` would write. Nothing, if the provider is set up or needs no setup. */
export function installChanges({ setup }: Provider, env: Environment): Change[] {
  const own = Object.entries(setup?.files(env) ?? {}).filter(([file, text]) => textIn(file) !== text);
  const merged = (setup?.entries?.(env) ?? []).flatMap(({ file, path, value }): Change[] => {
    const text = textIn(file) ?? "";
    const present = valueAt(file, text, path);
    if (isDeepStrictEqual(present, value)) return [];
    if (present !== undefined)
      throw new Refusal(`${file} has another ${path.join(".")} already. Remove that entry and try again.`);
    const edits = modify(parsable(text), path, value, {});
    return [{ file, text: applyEdits(text, edits), inserted: edits[0]!.content }];
  });
  return [...own.map(([file, text]) => ({ file, text })), ...merged];
}

/** Whether `install` would do more than bring up to date the files that it has made before. */
export function needsConsent(provider: Provider, env: Environment): boolean {
  const isOurs = ({ file, inserted }: Change): boolean =>
    !inserted && existsSync(file) && ledgerOf(provider).files.includes(file);
  return !installChanges(provider, env).every(isOurs);
}

export function uninstallChanges(provider: Provider, env: Environment): Change[] {
  const { files, insertions } = ledgerOf(provider);
  const own = Object.keys(provider.setup?.files(env) ?? {}).filter((file) => existsSync(file));
  const merged = (provider.setup?.entries?.(env) ?? []).flatMap(({ file, path }): Change[] => {
    const text = textIn(file) ?? "";
    // A broken file that we never wrote to must not stop the rest.
    if (!text.includes(`"${path.at(-1)}"`) || valueAt(file, text, path) === undefined) return [];
    const inserted = insertions[file];
    const errors: ParseError[] = [];
    const cut = inserted && text.includes(inserted) ? text.replace(inserted, "") : undefined;
    if (cut?.trim()) parseTree(parsable(cut), errors);
    // If the user has edited round our entry, only the entry itself goes.
    const rest =
      cut !== undefined && errors.length === 0 ? cut : applyEdits(text, modify(parsable(text), path, undefined, {}));
    return [{ file, text: rest === "" && files.includes(file) ? undefined : rest, inserted: path.join(".") }];
  });
  return [...own.map((file) => ({ file, text: undefined })), ...merged];
}

export function install(provider: Provider, env: Environment): Change[] {
  const changes = installChanges(provider, env);
  if (changes.length === 0) return changes;
  const ledger = ledgerOf(provider);
  for (const { file, inserted } of changes) {
    for (let folder = dirname(file); !existsSync(folder); folder = dirname(folder)) ledger.folders.push(folder);
    if (!lstatSync(file, { throwIfNoEntry: false })) ledger.files.push(file);
    if (inserted) ledger.insertions[file] = inserted;
  }
  mkdirSync(dirname(ledgerFile(provider)), { recursive: true, mode: 0o700 });
  writeFileSync(ledgerFile(provider), JSON.stringify(ledger));
  apply(changes);
  return changes;
}

/** Asks first, if there is anything to write. Resolves to whether the provider is set up afterwards. */
export async function offerInstall(provider: Provider, env: Environment, ask: Ask): Promise<boolean> {
  if (!needsConsent(provider, env)) return true;
  const files = installChanges(provider, env).map(({ file }) => `  ${file}`);
  const why = `${provider.title} needs a setup, once. ${provider.setup!.notice}`;
  const text = [why, ...files, `To undo it: agentmux uninstall ${provider.name}`].join("\n");
  const isAgreed = await ask({ title: `Set up ${provider.title}?`, text });
  if (isAgreed) install(provider, env);
  return isAgreed;
}

export function uninstall(provider: Provider, env: Environment): Change[] {
  const changes = uninstallChanges(provider, env);
  apply(changes);
  for (const folder of ledgerOf(provider).folders.sort().reverse()) {
    if (existsSync(folder) && readdirSync(folder).length === 0) rmdirSync(folder);
  }
  rmSync(ledgerFile(provider), { force: true });
  return changes;
}

/** Written in place, so that a link stays a link and the mode is kept. */
function apply(changes: readonly Change[]): void {
  for (const { file, text } of changes) {
    mkdirSync(dirname(file), { recursive: true });
    if (text === undefined) rmSync(file);
    else writeFileSync(file, text);
  }
}
