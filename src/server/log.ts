// The server's log. Whatever any module gives to `console` arrives here, and is stamped, cleaned and kept small.
import { appendFileSync, copyFileSync, statSync, truncateSync } from "node:fs";
import { format } from "node:util";
import { type LogLevel, logFiles, logLevels } from "../shared/disk/logs.js";
import { minuteMs } from "../shared/durations.js";
import { logBytesMax, logEntryCharsMax } from "../shared/limits.js";
import { failureOf, Moot } from "../shared/refusal.js";
import { plainText } from "../shared/text.js";

/** A bug that strikes at every frame is written once in this time. */
const repeatMs = minuteMs;
const secrets = /(?<=Bearer +)\S+|[0-9a-f]{48,}/gi;

export class Log {
  level: () => LogLevel = () => "warn";
  /** Shows the operator an error's first line. */
  show: (text: string, isBug: boolean) => void = () => {};
  private readonly recent = new Map<string, number>();

  constructor(private readonly folder: string) {}

  takeOverConsole(): void {
    for (const level of logLevels) console[level] = (...parts) => this.write(level, ...parts);
    console.log = console.info;
  }

  write(level: LogLevel, ...parts: unknown[]): void {
    if (logLevels.indexOf(level) > logLevels.indexOf(this.level()) || parts[0] instanceof Moot) return;
    const { message, kind } = failureOf(parts[0]);
    // A refusal that reached nobody is no bug, and its stack says nothing.
    const isBug = kind === "bug";
    const text = cleaned(isBug ? format(...parts) : message);
    const isTrouble = level === "error" || level === "warn";
    if (isTrouble && this.isRepeat(text)) return;
    this.append(`${new Date().toISOString()} ${isBug ? level : "warn"} ${text.replaceAll("\n", "\n  ")}\n`);
    if (level === "error") this.show(cleaned(message).split("\n")[0]!, isBug);
  }

  private isRepeat(text: string): boolean {
    const now = Date.now();
    for (const [each, at] of this.recent) if (now - at > repeatMs || this.recent.size > 100) this.recent.delete(each);
    if (this.recent.has(text)) return true;
    this.recent.set(text, now);
    return false;
  }

  private append(entry: string): void {
    const [older, newer] = logFiles(this.folder);
    try {
      if ((statSync(newer, { throwIfNoEntry: false })?.size ?? 0) + Buffer.byteLength(entry) > logBytesMax) {
        // Not renamed: the file is also the process's stderr, where Node reports a crash of its own.
        copyFileSync(newer, older);
        truncateSync(newer);
      }
      appendFileSync(newer, entry, { mode: 0o600 });
    } catch {
      // The disk that fails may be the news. An error is still shown.
    }
  }
}

function cleaned(text: string): string {
  return plainText(text).replace(secrets, "[hidden]").slice(0, logEntryCharsMax);
}
