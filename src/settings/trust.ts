// A project's files can start programs, so each counts only while its text is the one that the operator agreed to.
import { mkdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { writeWhole } from "../shared/disk/whole-file.js";
import { dataFolder } from "../shared/places.js";
import type { Ask, Question } from "../shared/question.js";
import { Refusal } from "../shared/refusal.js";
import { readTextFile, type TextFile, withHiddenShown, withoutMark } from "./toml.js";

/** Outside every checkout, where no clone or pull can write. */
function trustFolder(): string {
  return join(dataFolder(), "trusted");
}

/** Where the trusted text is kept. The file itself may be a link to another project's, whose commands would mean something else here. */
export function copyOf(path: string): string {
  const place = join(realpathSync(dirname(path)), basename(path));
  // Most commands never get here, and start sooner without it.
  const { createHash } = process.getBuiltinModule("node:crypto");
  return join(trustFolder(), createHash("sha256").update(place).digest("hex"));
}

export function trustedText(path: string): string | undefined {
  return readTextFile(copyOf(path))?.text;
}

export function isTrusted({ path, text }: TextFile): boolean {
  return trustedText(path) === text;
}

/** Only for a text that the operator has seen or written. */
export function trust({ path, text }: TextFile): void {
  mkdirSync(trustFolder(), { recursive: true, mode: 0o700 });
  writeWhole(copyOf(path), (draft) => writeFileSync(draft, text));
}

export function distrust(path: string): void {
  rmSync(copyOf(path), { force: true });
}

function linesOf(text: string): string[] {
  return withoutMark(text)
    .replace(/\r?\n$/, "")
    .split(/\r?\n/)
    .map(withHiddenShown);
}

/** The whole text. Lines that the last trusted text did not have are marked, and those that are gone follow. */
export function trustQuestion({ path, text }: TextFile): Question {
  const earlier = trustedText(path);
  const known = new Set(linesOf(earlier ?? text));
  const lines = linesOf(text);
  const numbered = lines.map((line, at) => `${known.has(line) ? " " : "+"}${`${at + 1}`.padStart(3)}  ${line}`);
  const present = new Set(lines);
  const gone = [...known].filter((line) => line.trim() && !present.has(line)).map((line) => `-     ${line}`);
  const state =
    earlier === undefined || earlier === text ? "" : " It has changed: + marks new lines, and - those that are gone.";
  return {
    title: `Trust these ${lines.length} lines of ${basename(path)}?`,
    text: [`${path} can start programs as you.${state}`, "", ...numbered, ...gone, ""].join("\n"),
    mustBeSeenWhole: true,
  };
}

export function untrustedNotice({ path }: TextFile): string {
  const state = trustedText(path) === undefined ? "is not trusted yet" : "has changed since you trusted it";
  const argument = basename(path) === "agentmux.toml" ? "" : ` ${path}`;
  return `${path} ${state}. Read it, then run: agentmux trust${argument}`;
}

/** Resolves to whether the text is trusted, after asking if need be. With nobody to ask, nothing becomes trusted. */
export async function offerTrust(file: TextFile, ask: Ask | undefined): Promise<boolean> {
  if (isTrusted(file)) return true;
  if (!(await ask?.(trustQuestion(file)))) return false;
  trust(file);
  return true;
}

export async function requireTrust(file: TextFile, ask: Ask | undefined): Promise<void> {
  if (!(await offerTrust(file, ask))) throw new Refusal(untrustedNotice(file));
}
