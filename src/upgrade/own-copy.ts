// A server loads much of itself on first use, maybe weeks after its start, and an upgrade deletes the installed files.
// So each server runs from a copy of its own, in the data folder.
import {
  accessSync,
  constants,
  copyFileSync,
  existsSync,
  linkSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { dataFolder, namesIn, roomNames } from "../shared/places.js";

/** The build writes this to dist/runtime.json. */
interface Runtime {
  /** Those at the top of dist/. Its folders are copied whole. */
  readonly files: readonly string[];
  /** The dependencies that are loaded from their own files. */
  readonly packages: readonly string[];
}

/** What a package brings for building and reading, which is nine tenths of the size. */
const neverLoaded =
  /^(node_modules|deps|third_party|obj|obj\.target|fonts|plugins|themes|examples?|win32-.*)$|\.(c|cpp|cc|h|hpp|a|o|mk|ts|md|map|min\.js|test\.js)$/;
const forInstalling = ["prebuild-install", "node-addon-api"];
/** A copy this old is no longer that of a server that is starting beside us, even if some process has its id. */
const rivalMsMax = 600_000;

const copiesFolder = (): string => join(dataFolder(), "programs");

/** Returns the folder to run from: the installed one if no copy can be made, as on a full disk. */
export function makeOwnCopy(installed: string, room: string): string {
  const copy = join(copiesFolder(), room, `${process.pid}`);
  // Node loads no module from such a path.
  if (copy.includes("\\")) return installed;
  const remove = (): void => rmSync(copy, { recursive: true, force: true });
  try {
    remove();
    mkdirSync(copy, { recursive: true, mode: 0o700 });
    writeFileSync(join(copy, "package.json"), '{"type":"module"}', { mode: 0o700 });
    // Fails on a disk that is mounted noexec, where native modules would not load.
    accessSync(join(copy, "package.json"), constants.X_OK);
    const { files, packages }: Runtime = JSON.parse(readFileSync(join(installed, "runtime.json"), "utf8"));
    for (const file of files) copyFile(join(installed, file), join(copy, file));
    for (const entry of readdirSync(installed, { withFileTypes: true })) {
      const { name } = entry;
      if (entry.isDirectory() && name !== "node_modules") copyFolder(join(installed, name), join(copy, name));
    }
    for (const name of packages) copyPackage(name, installed, copy);
    process.on("exit", remove);
    return copy;
  } catch {
    if (existsSync(copy)) remove();
    return installed;
  }
}

/** For the server that has the room's lock. Removes the copies that killed servers left: this room's, and those of rooms that are gone. */
export function removeStaleCopies(room: string): void {
  // In this order, since a new room has its folder before its copy.
  const [copied, rooms] = [namesIn(copiesFolder()), roomNames()];
  const forgotten = copied.filter((name) => !rooms.includes(name));
  const isStale = (pid: string): boolean => {
    const madeAt = statSync(join(copiesFolder(), room, pid), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    return Number(pid) !== process.pid && (!isRunning(Number(pid)) || Date.now() - madeAt > rivalMsMax);
  };
  const dead = namesIn(join(copiesFolder(), room)).filter(isStale);
  for (const path of [...forgotten, ...dead.map((pid) => join(room, pid))]) {
    rmSync(join(copiesFolder(), path), { recursive: true, force: true });
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

function copyPackage(name: string, user: string, usersCopy: string): void {
  const places = createRequire(join(user, "index.js")).resolve.paths(name) ?? [];
  const source = realpathSync(places.map((place) => join(place, name)).find((path) => existsSync(path))!);
  const copy = join(usersCopy, "node_modules", name);
  copyFolder(source, copy, neverLoaded);
  const { dependencies = {} } = JSON.parse(readFileSync(join(source, "package.json"), "utf8"));
  for (const each of Object.keys(dependencies)) if (!forInstalling.includes(each)) copyPackage(each, source, copy);
}

function copyFolder(source: string, copy: string, leftOut?: RegExp): void {
  mkdirSync(copy, { recursive: true, mode: 0o700 });
  for (const entry of readdirSync(source, { withFileTypes: true })) {
    const copyOne = entry.isDirectory() ? copyFolder : copyFile;
    if (!leftOut?.test(entry.name)) copyOne(join(source, entry.name), join(copy, entry.name), leftOut);
  }
}

/** A hard link takes no time and no space, and package managers replace files and never rewrite them. */
function copyFile(source: string, copy: string): void {
  try {
    linkSync(source, copy);
  } catch {
    copyFileSync(source, copy, constants.COPYFILE_FICLONE);
  }
}
