// The thread that watches one checkout. Its scan and its calls to git hold up no key.
import { spawnSync } from "node:child_process";
import { lstatSync, type Stats } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parentPort, workerData } from "node:worker_threads";
import { type FSWatcher, watch } from "chokidar";
import { gitSecondsMax, watchedFoldersMax } from "../shared/limits.js";
import { gitArguments, gitEnvironment, isRepository } from "./git.js";

export interface WatchOrder {
  readonly checkout: string;
  /** What git needs to find the checkout's repository. */
  readonly env: Readonly<Record<string, string>>;
  readonly dataFolder: string;
  readonly foldersMax?: number;
}

export type WatchNews =
  | { readonly type: "ready"; readonly folders: number }
  /** Each path with the time of its change. */
  | { readonly type: "changed"; readonly changes: ReadonlyMap<string, number> }
  | { readonly type: "degraded"; readonly reason: string };

/** A save or a checkout is many events. They are reported together after a pause, or this late if none comes. */
const pauseMs = 300;
const delayMsMax = 3000;
/** Left to itself, chokidar reads all folders at once, which takes 140 MB for 50,000 files. */
const foldersAtOnce = 10;
const rememberedMax = 10_000;

const { checkout, env, dataFolder, foldersMax = watchedFoldersMax } = workerData as WatchOrder;
const tell = (news: WatchNews): void => parentPort!.postMessage(news);

let watcher: FSWatcher | undefined;
let isReady = false;
let ignoredFolders = new Set<string>();
const watchedFolders = new Set<string>();
/** Found by the first scan, and not yet given to chokidar. */
const unscanned = new Set<string>();
/** A log that git ignores may be written all day. */
const ignoredFiles = new Set<string>();
const pending = new Set<string>();
let timer: NodeJS.Timeout | undefined;
let pendingSince = 0;

function gitPaths(args: readonly string[], paths: readonly string[] = []): string[] {
  const input = paths.map((path) => `./${path}\0`).join("");
  const options = { input, env: gitEnvironment(env), maxBuffer: 64 << 20, timeout: gitSecondsMax * 1000 };
  const { stdout } = spawnSync("git", gitArguments(checkout, args), options);
  return `${stdout ?? ""}`.split("\0").flatMap((path) => path.replace(/^\.\//, "") || []);
}

const ignoredAmong = (paths: readonly string[]): string[] => gitPaths(["check-ignore", "-z", "--stdin"], paths);

/** Only folders are watched. Their raw events name the files, at a fraction of the watches and the memory. */
function isLeftOut(path: string, stats?: Stats): boolean {
  const inner = relative(checkout, path);
  if (inner === "") return false;
  if (basename(path) === ".git" || path === dataFolder || ignoredFolders.has(inner)) return true;
  if (unscanned.has(path)) return true;
  if (!stats) return false;
  if (!stats.isDirectory()) return true;
  if (watchedFolders.has(inner)) return false;
  if (watchedFolders.size >= foldersMax) {
    tell({ type: "degraded", reason: `it has more than ${foldersMax.toLocaleString("en")} folders` });
    return true;
  }
  const isIgnored = isRepository(path) || (isReady && ignoredAmong([inner]).length > 0);
  (isIgnored ? ignoredFolders : watchedFolders).add(inner);
  if (!isIgnored && !isReady) unscanned.add(path);
  return isIgnored || !isReady;
}

function notice(path: string): void {
  if (basename(path) === ".git" || ignoredFiles.has(path) || pending.size >= rememberedMax) return;
  if (pending.size === 0) pendingSince = Date.now();
  pending.add(path);
  clearTimeout(timer);
  timer = setTimeout(report, Math.min(pauseMs, pendingSince + delayMsMax - Date.now()));
}

/** A deleted file has changed its folder. */
function timeOf(path: string): number {
  try {
    return lstatSync(path).ctimeMs;
  } catch {
    return timeOf(dirname(path));
  }
}

function report(): void {
  const paths = [...pending];
  pending.clear();
  if (ignoredFiles.size > rememberedMax) ignoredFiles.clear();
  if (paths.some((path) => basename(path) === ".gitignore")) {
    ignoredFiles.clear();
    scans = scans.then(scan);
  }
  for (const path of ignoredAmong(paths)) ignoredFiles.add(path);
  const changed = paths.filter((path) => !ignoredFiles.has(path));
  const changes = new Map(changed.map((path) => [path, timeOf(join(checkout, path))]));
  if (changes.size > 0) tell({ type: "changed", changes });
}

function onError(error: unknown): void {
  const { code, message } = error as NodeJS.ErrnoException;
  const isExhausted = code === "ENOSPC" || code === "EMFILE";
  const advice = "the system has run out of watches (on Linux, raise fs.inotify.max_user_watches and _instances)";
  tell({ type: "degraded", reason: isExhausted ? advice : message });
}

/** chokidar does not say when it has finished an `add`. Nothing else in this thread reads the disk without blocking. */
async function diskIsQuiet(): Promise<void> {
  do await sleep(1);
  while (process.getActiveResourcesInfo().some((kind) => kind.startsWith("FSReq")));
}

async function scan(): Promise<void> {
  await watcher?.close();
  isReady = false;
  watchedFolders.clear();
  const ignored = gitPaths(["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"]);
  // Git also lists a folder that merely holds nothing but ignored files.
  ignoredFolders = new Set(ignoredAmong(ignored.filter((path) => path.endsWith("/")).map((path) => path.slice(0, -1))));
  const options = { ignoreInitial: true, followSymlinks: false, ignorePermissionErrors: true, atomic: false };
  watcher = watch(checkout, { ...options, ignored: isLeftOut })
    .on("raw", (_, name, details) => {
      notice(relative(checkout, join((details as { watchedPath: string }).watchedPath, name ?? "")) || ".");
    })
    .on("unlinkDir", (path) => watchedFolders.delete(relative(checkout, path)))
    .on("error", onError);
  await diskIsQuiet();
  while (unscanned.size > 0) {
    const batch = [...unscanned].slice(0, foldersAtOnce);
    for (const folder of batch) unscanned.delete(folder);
    watcher.add(batch);
    await diskIsQuiet();
  }
  isReady = true;
  tell({ type: "ready", folders: watchedFolders.size + 1 });
}

let scans = scan();
