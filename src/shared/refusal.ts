/** An expected "no". Its message is one line that names the cause and the way out. Anything else thrown is a bug. */
export class Refusal extends Error {
  constructor(
    message: string,
    /** A wrong use of a command exits with 2, any other refusal with 1. */
    readonly isUsage = false,
  ) {
    super(message);
  }
}

/** For work that has lost its purpose, as when its member was removed. A caller is told, and the log is not. */
export class Moot extends Refusal {}

/** An error on its way across a thread or a socket. */
export interface Failure {
  readonly message: string;
  readonly kind: "usage" | "refused" | "bug";
}

export function failureOf(error: unknown): Failure {
  if (error instanceof Refusal) return { message: error.message, kind: error.isUsage ? "usage" : "refused" };
  if (error instanceof Error && "syscall" in error && error.syscall === "uv_cwd") {
    return { message: "The current folder no longer exists. Change to another.", kind: "refused" };
  }
  const { syscall, code, path, message } = (error instanceof Error ? error : {}) as NodeJS.ErrnoException;
  if ((code === "ENOSPC" && syscall !== "watch") || code === "EDQUOT") {
    return { message: `The disk is full (${message}). Free some space.`, kind: "refused" };
  }
  // Node reports a recursive mkdir that fails on a full or read-only disk as ENOENT.
  if (syscall === "mkdir" && code === "ENOENT") {
    return { message: `${path} cannot be made. Check that its disk is neither full nor read-only.`, kind: "refused" };
  }
  // The system's own "no", such as a missing right. Its message names the cause and the file.
  if (syscall && path)
    return { message: `${message}. Check that path, its owner and the free space.`, kind: "refused" };
  return { message: error instanceof Error ? error.message : String(error), kind: "bug" };
}

export function errorOf({ message, kind }: Failure): Error {
  return kind === "bug" ? new Error(message) : new Refusal(message, kind === "usage");
}
