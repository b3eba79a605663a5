// Why a room cannot save, in words that name the way out.
import Database from "better-sqlite3";

export interface Fault {
  /** Short enough for the status line. */
  readonly cause: "disk full" | "disk error" | "read-only" | "database locked" | "database damaged" | "database gone";
  readonly message: string;
}

export function damaged(path: string, finding: string): Fault {
  const wayOut = !path.endsWith("/room.db")
    ? "Try another backup"
    : "With the room down, agentmux restore FILE puts a backup in its place. Move it aside to start with no history";
  return { cause: "database damaged", message: `${path} is damaged: ${finding}. It is left as it is. ${wayOut}.` };
}

export function gone(path: string): Fault {
  return { cause: "database gone", message: `${path} was moved or deleted, so nothing is saved. Put it back.` };
}

/** Undefined for an error that is not the storage's. */
export function faultOf(error: unknown, path: string): Fault | undefined {
  if (!(error instanceof Database.SqliteError)) return undefined;
  switch (error.code.split("_")[1]) {
    case "FULL":
      return { cause: "disk full", message: `The disk is full, so nothing is saved to ${path}. Free some space.` };
    case "IOERR":
      return {
        cause: "disk error",
        message: `The system fails to read or write ${path} (${error.code}). Check the free space, your quota and the disk.`,
      };
    case "READONLY":
    case "CANTOPEN":
    case "PERM":
      return {
        cause: "read-only",
        message: `${path} or its folder is read-only, so nothing is saved. Check their owner, mode and mount.`,
      };
    case "BUSY":
      return {
        cause: "database locked",
        message: `Another program has locked ${path}, so nothing is saved. End that program's transaction.`,
      };
    case "CORRUPT":
    case "NOTADB":
      return damaged(path, error.message);
    default:
      return undefined;
  }
}
