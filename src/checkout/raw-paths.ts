// A file's name is bytes, and need not be UTF-8. Between git and the disk, a raw path holds one character per byte.
import { lstat } from "node:fs/promises";

export const rawPathsIn = (output: Buffer): string[] => output.toString("latin1").split("\0").slice(0, -1);

/** Input for git's `-z --stdin`. */
export const rawList = (records: readonly string[]): Buffer =>
  Buffer.from(records.map((record) => `${record}\0`).join(""), "latin1");

export const rawOf = (path: string): string => Buffer.from(path).toString("latin1");
export const readable = (raw: string): string => Buffer.from(raw, "latin1").toString();

export const onDisk = (checkout: string, raw: string): Buffer =>
  Buffer.concat([Buffer.from(`${checkout}/`), Buffer.from(raw, "latin1")]);

/** Undefined where nothing can be found. */
export const statOf = (checkout: string, raw: string) => lstat(onDisk(checkout, raw)).catch(() => undefined);

/** The folders that a path is in, the outermost first. */
export function parentsOf(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}
