import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { readlink } from "node:fs/promises";
import { promisify } from "node:util";
import type { Seat } from "../agents/seat.js";

/** A split must not wait on a slow lsof. */
const lookUpMsMax = 500;

/** Where a pane's program is now, or else where it started. Undefined if both folders are gone. */
export async function folderOf({ pane, occupant }: Seat): Promise<string | undefined> {
  const current = pane.pid === undefined ? undefined : await folderOfProcess(pane.pid).catch(() => undefined);
  return [current, occupant.cwd].find((folder) => folder && existsSync(folder));
}

async function folderOfProcess(pid: number): Promise<string | undefined> {
  if (process.platform === "linux") return readlink(`/proc/${pid}/cwd`);
  const { stdout } = await promisify(execFile)("lsof", ["-a", "-d", "cwd", "-p", `${pid}`, "-Fn"], {
    timeout: lookUpMsMax,
  });
  return /^n(\/.*)$/m.exec(stdout)?.[1];
}
