// Where things are on disk. The attach client loads this, so it imports next to nothing.

import { existsSync, lstatSync, readdirSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { quote } from "shlex";
import { roomNameMax } from "./limits.js";
import { Refusal } from "./refusal.js";

/** The socket lives beside the room's data, where every login finds it and no cleaner removes it. */
export const socketFile = "server.sock";
/** What a room calls the machine that serves it. */
export const localMachine = "local";

function xdgFolder(variable: string, fallback: string): string {
  const value = process.env[variable];
  return join(value && isAbsolute(value) ? value : join(homedir(), fallback), "agentmux");
}

export function dataFolder(): string {
  const chosen = process.env.AGENTMUX_DATA_DIR;
  return chosen ? resolve(chosen) : xdgFolder("XDG_DATA_HOME", ".local/share");
}

export function configFolder(): string {
  return xdgFolder("XDG_CONFIG_HOME", ".config");
}

const plainDataFolder = (): string => join(homedir(), ".local/share/agentmux");
const signpostsFolder = (): string => join(plainDataFolder(), "elsewhere");

export const namesIn = (folder: string): string[] => (existsSync(folder) ? readdirSync(folder) : []);

/** The link by which a login without `XDG_DATA_HOME` finds this data folder, if it needs one and is meant to. */
export function signpostFor(data: string): string | undefined {
  return process.env.AGENTMUX_DATA_DIR || data === plainDataFolder()
    ? undefined
    : join(signpostsFolder(), hashOf(data));
}

/** Where this login finds rooms: its own data folder, then those of the user's other logins. */
function dataFolders(): string[] {
  const own = dataFolder();
  if (own !== plainDataFolder()) return process.env.AGENTMUX_DATA_DIR ? [own] : [own, plainDataFolder()];
  const links = namesIn(signpostsFolder()).map((name) => join(signpostsFolder(), name));
  const isOurs = (link: string): boolean => existsSync(link) && statSync(link).uid === process.getuid?.();
  return [own, ...links.filter((link) => isLink(link) && isOurs(link)).map((link) => readlinkSync(link))];
}

const isLink = (path: string): boolean =>
  existsSync(dirname(path)) && lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() === true;

const isRoomName = (name: string): boolean => /^[^\p{Cc}/.-][^\p{Cc}/]*$/u.test(name) && name.length <= roomNameMax;

/** Running or not. */
export function roomNames(): string[] {
  return [...new Set(dataFolders().flatMap((data) => namesIn(join(data, "rooms"))))].filter(isRoomName).sort();
}

/** A link for each name that a room once had, which holds its name now. */
export function formerNamesFolder(data = dataFolder()): string {
  return join(data, "former-names");
}

/** Apart from the rooms' folders, so that deleting a room loses no work. */
export function worktreesFolder(data = dataFolder()): string {
  return join(data, "worktrees");
}

/** Where the room is, or else where it will be. */
export function roomFolder(room: string): string {
  if (!isRoomName(room)) {
    throw new Refusal(
      `A room's name has 1 to ${roomNameMax} characters, no slash or control character, and no dot or dash first. Choose another.`,
      true,
    );
  }
  const folders = dataFolders().map((data) => join(data, "rooms", room));
  return folders.find((folder) => existsSync(folder)) ?? folders[0]!;
}

/** `-r ROOM` for advice that the user may paste into a shell. */
export function roomFlag(room: string): string {
  return `-r ${/^[\p{L}\p{N}_.-]+$/u.test(room) ? room : quote(room)}`;
}

/** The git work tree that a folder is in, or else the folder itself. */
export function checkoutOf(folder: string): string {
  const start = realpathSync(folder);
  for (let path = start; path !== dirname(path); path = dirname(path)) {
    if (existsSync(join(path, ".git"))) return path;
  }
  return start;
}

function isOurWorktree(checkout: string): boolean {
  const folders = dataFolders().map((data) => worktreesFolder(data));
  return folders.some((folder) => existsSync(folder) && dirname(dirname(checkout)) === realpathSync(folder));
}

/** Inside a pane or a worktree, its room. Elsewhere the checkout's: its folder's name, and a hash to tell twins apart. */
export function defaultRoom(): string {
  if (process.env.AGENTMUX_ROOM) return process.env.AGENTMUX_ROOM;
  const name = roomNameFor(checkoutOf(process.cwd()));
  const link = dataFolders()
    .map((data) => join(formerNamesFolder(data), name))
    .find(isLink);
  return link && !existsSync(roomFolder(name)) ? readlinkSync(link) : name;
}

function roomNameFor(checkout: string): string {
  if (isOurWorktree(checkout)) return basename(dirname(checkout));
  const label = basename(checkout).replace(/[^\p{L}\p{N}_]+/gu, "-");
  return `${label.replace(/^-+|-+$/g, "").slice(0, 40) || "room"}-${hashOf(checkout)}`;
}

/** FNV-1a: loading node:crypto would add a tenth to the time that attaching takes. */
function hashOf(path: string): string {
  const hash = Buffer.from(path).reduce((sum, byte) => Math.imul(sum ^ byte, 0x01000193), 0x811c9dc5) >>> 0;
  return hash.toString(36).padStart(7, "0").slice(-5);
}

/** No shell expands a `~` in the settings, or after the `=` of a flag. */
export function withHome(path: string): string {
  return path.replace(/^~(?=\/|$)/, () => homedir());
}

export function projectFolder(checkout: string): string {
  return join(checkout, ".agentmux");
}

/** A room knows a joined machine's checkout as `ann:/src/app`, and its own by their paths alone. */
export function machineNameOf(checkout: string): string {
  return /^([^/:]+):\//.exec(checkout)?.[1] ?? localMachine;
}

export const isLocal = (checkout: string): boolean => machineNameOf(checkout) === localMachine;

export const pathOnMachine = (checkout: string): string => checkout.slice(checkout.indexOf("/"));

export function checkIsLocal(checkout: string): void {
  if (!isLocal(checkout))
    throw new Refusal(`That checkout is on ${machineNameOf(checkout)}'s machine. Run this there.`);
}

/** Whether a real path is a folder itself, or lies below it. */
export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder.endsWith("/") ? folder : `${folder}/`);
}

/** The stick of the innermost checkout that a folder is in, or else the first, which is the room's own. */
export function stickAt<Stick extends { checkout: string }>(sticks: readonly Stick[], folder = ""): Stick | undefined {
  const around = sticks.filter(({ checkout }) => isWithin(folder, checkout));
  return around.sort((a, b) => b.checkout.length - a.checkout.length)[0] ?? sticks[0];
}
