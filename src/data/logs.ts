import { existsSync, readFileSync } from "node:fs";
import { logFiles } from "../shared/disk/logs.js";
import { existingFolder } from "./folder.js";

export function readLog(room: string, linesMax: number): { file: string; lines: string[] } {
  const files = logFiles(existingFolder(room));
  const text = files.map((file) => (existsSync(file) ? readFileSync(file, "utf8") : "")).join("");
  return { file: files[1], lines: text.split("\n").filter(Boolean).slice(-linesMax) };
}
