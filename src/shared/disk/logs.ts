import { join } from "node:path";

/** Each includes those before it. */
export const logLevels = ["error", "warn", "info", "debug"] as const;
export type LogLevel = (typeof logLevels)[number];

export function logFiles(roomFolder: string): [older: string, newer: string] {
  return [join(roomFolder, "server.log.1"), join(roomFolder, "server.log")];
}
