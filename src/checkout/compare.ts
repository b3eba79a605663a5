// What differs between two snapshots.
import type { FileChange } from "../room/types.js";
import { patchBytesMax } from "../shared/limits.js";
import { plainDiff } from "./git.js";
import { rawPathsIn, readable } from "./raw-paths.js";
import type { Shelf } from "./shelf.js";

/** A file's mode and object, as `100644 3b18e5…`. Undefined where there is no file. */
export type Version = string | undefined;

/** Its paths are raw. */
export interface Difference {
  readonly path: string;
  /** The name that a renamed file had. */
  readonly from?: string;
  readonly before: Version;
  readonly after: Version;
}

export async function differences(shelf: Shelf, before: string, after: string, renames = true): Promise<Difference[]> {
  if (before === after) return [];
  const flags = ["-r", "-z", "--raw", "--ignore-submodules=none", renames ? "-M" : "--no-renames"];
  const fields = rawPathsIn((await shelf.run(["diff-tree", ...flags, before, after])).stdout);
  const versionOf = (mode?: string, id?: string): Version => (mode === "000000" ? undefined : `${mode} ${id}`);
  const found: Difference[] = [];
  for (let at = 0; at < fields.length; ) {
    const [oldMode, newMode, oldId, newId, status] = fields[at++]!.slice(1).split(" ");
    const from = status!.startsWith("R") ? fields[at++] : undefined;
    found.push({ from, path: fields[at++]!, before: versionOf(oldMode, oldId), after: versionOf(newMode, newId) });
  }
  return found;
}

export function fileChangeOf({ path, from, before, after }: Difference): FileChange {
  if (from !== undefined) return { path: readable(path), change: "renamed", from: readable(from) };
  return { path: readable(path), change: before && after ? "modified" : after ? "added" : "deleted" };
}

export async function filesBetween(shelf: Shelf, before: string, after: string): Promise<FileChange[]> {
  return (await differences(shelf, before, after)).map(fileChangeOf);
}

export async function patchBetween(shelf: Shelf, before: string, after: string): Promise<string> {
  const args = ["diff-tree", "-r", "-p", "-M", "--ignore-submodules=none", ...plainDiff, before, after];
  const { stdout, isCut } = await shelf.run(args, { bytesMax: patchBytesMax });
  if (!isCut) return stdout.toString();
  const whole = stdout.subarray(0, stdout.lastIndexOf("\n") + 1);
  return `${whole}[Cut at ${patchBytesMax >> 20} MB. The rest: git diff ${before} ${after}]\n`;
}
