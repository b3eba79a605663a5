// Checking a database reads all of it. A large one that nothing has touched since a server closed it is spared that.
import { readFileSync, statSync, writeFileSync } from "node:fs";

/** A smaller file is checked in a few milliseconds. */
const sealedBytesMin = 2 << 20;

const sealOf = (path: string): string => `${path}.seal`;

/** Any write moves the time of change, and no program can set that back. Undefined for a file that gets no seal. */
function stateOf(path: string): string | undefined {
  const { ino, size, ctimeNs } = statSync(path, { bigint: true });
  const hasLog = (statSync(`${path}-wal`, { throwIfNoEntry: false })?.size ?? 0) > 0;
  return hasLog || size < sealedBytesMin ? undefined : `${ino} ${size} ${ctimeNs}\n`;
}

export function seal(path: string): void {
  try {
    const state = stateOf(path);
    if (state) writeFileSync(sealOf(path), state, { mode: 0o600 });
  } catch {
    // The next start checks the file.
  }
}

export function isSealed(path: string): boolean {
  try {
    return readFileSync(sealOf(path), "utf8") === stateOf(path);
  } catch {
    return false;
  }
}
