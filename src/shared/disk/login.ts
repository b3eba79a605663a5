// A desktop login may set the XDG variables that cron's or ssh's lacks. A room goes on with those that it had.
import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { dataFolder, roomFolder, signpostFor } from "../places.js";

/** The agents' CLIs keep their settings and conversations there too. */
const variables = ["XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"];

const loginFile = (folder: string): string => join(folder, "login.json");

/** For a server that has just started. */
export function recordLogin(folder: string): void {
  const given = variables.filter((name) => process.env[name]);
  const signpost = signpostFor(dataFolder());
  try {
    if (given.length > 0) writeFileSync(loginFile(folder), JSON.stringify(process.env, given), { mode: 0o600 });
    else rmSync(loginFile(folder), { force: true });
    if (!signpost || existsSync(signpost)) return;
    mkdirSync(dirname(signpost), { recursive: true, mode: 0o700 });
    symlinkSync(dataFolder(), signpost);
  } catch {
    // With a full disk or a read-only home, the room still serves the logins that have the variables.
  }
}

function recorded(folder: string): Record<string, string> {
  try {
    return { ...JSON.parse(readFileSync(loginFile(folder), "utf8")) };
  } catch {
    return {};
  }
}

/** Gives this process the room's variables that it lacks, and with them the room's settings, trust and worktrees. */
export function adoptLoginOf(room: string): void {
  const folder = roomFolder(room);
  for (const [name, path] of Object.entries(recorded(folder))) {
    if (variables.includes(name) && existsSync(path)) process.env[name] ||= path;
  }
  const roomsData = dirname(dirname(folder));
  if (roomsData !== dataFolder()) process.env.AGENTMUX_DATA_DIR = roomsData;
}
