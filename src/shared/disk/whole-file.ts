// Writing a file so that a full disk or a power cut leaves the old one or the new one, whole.
import { closeSync, fsyncSync, openSync, renameSync, rmSync } from "node:fs";
import { dirname } from "node:path";

/** Waits until a file's bytes, or a folder's names, are on the disk. */
export function sync(path: string): void {
  const fd = openSync(path, "r");
  try {
    fsyncSync(fd);
  } finally {
    closeSync(fd);
  }
}

/** `fill` gets an empty file, which takes its name only once it is whole and on the disk. */
export function writeWhole<Result>(path: string, fill: (draft: string) => Result, mode = 0o600): Result {
  const draft = `${path}.${process.pid}.part`;
  // With those that SQLite puts beside it, if `fill` makes it a database.
  const removeDraft = (): void => {
    for (const suffix of ["", "-journal", "-wal", "-shm"]) rmSync(draft + suffix, { force: true });
  };
  removeDraft();
  closeSync(openSync(draft, "wx", mode));
  try {
    const result = fill(draft);
    sync(draft);
    renameSync(draft, path);
    sync(dirname(path));
    return result;
  } finally {
    removeDraft();
  }
}
