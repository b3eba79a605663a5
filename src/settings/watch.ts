// Hears of changes to a few files, also ones that do not exist yet, are links, or are saved by renaming another.
import { existsSync, type FSWatcher, realpathSync, watch } from "node:fs";
import { basename, dirname } from "node:path";

/** An editor empties or moves a file before it writes it. */
const settleMs = 100;

/** The file, or else the first missing folder on the way to it. */
function nextOnTheWay(path: string): string {
  return existsSync(dirname(path)) ? path : nextOnTheWay(dirname(path));
}

function pathsFor(file: string): string[] {
  try {
    return [file, realpathSync(file)];
  } catch {
    return [nextOnTheWay(file)];
  }
}

function watchName(path: string, heard: () => void): FSWatcher[] {
  // The folder's own name means that it was removed or moved.
  const names = [basename(path), basename(dirname(path))];
  try {
    return [watch(dirname(path), { persistent: false }, (_, name) => names.includes(name ?? "") && heard())];
  } catch {
    // The system has no watch to spare. `up`, `add` and `config show` read the files too.
    return [];
  }
}

/** Calls `changed` once at the start as well. Returns what ends the watch. */
export function watchFiles(files: readonly string[], changed: () => void): () => void {
  let watchers: FSWatcher[] = [];
  let timer: NodeJS.Timeout | undefined;
  const stop = (): void => {
    clearTimeout(timer);
    for (const watcher of watchers) watcher.close();
  };
  const soon = (): void => {
    clearTimeout(timer);
    timer = setTimeout(begin, settleMs);
  };
  const begin = (): void => {
    stop();
    const paths = files.flatMap(pathsFor);
    watchers = [...new Set(paths)].flatMap((path) => watchName(path, soon));
    if (`${files.flatMap(pathsFor)}` !== `${paths}`) soon();
    changed();
  };
  begin();
  return stop;
}
