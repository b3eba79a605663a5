// Runs git without blocking, and without the user's hooks, pager, prompts or file monitor.
import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { gitSecondsMax } from "../shared/limits.js";
import { Refusal } from "../shared/refusal.js";
import { oneLine } from "../shared/text.js";

export interface GitOptions {
  readonly input?: string | Buffer;
  readonly env?: Readonly<Record<string, string>>;
  /** Exit codes that are an answer and no failure, besides 0. */
  readonly okCodes?: readonly number[];
  /** Git is stopped here, and the result is marked as cut. */
  readonly bytesMax?: number;
  readonly secondsMax?: number;
  /** For a commit or a merge that the user asked for. */
  readonly hasHooks?: boolean;
}

export interface GitResult {
  readonly stdout: Buffer;
  readonly code: number;
  readonly isCut: boolean;
}

const overrides = [
  "core.fsmonitor=false",
  "core.quotePath=false",
  "color.ui=false",
  "diff.suppressBlankEmpty=false",
  "i18n.logOutputEncoding=UTF-8",
];

/** What every `git diff` needs, so that no program of the user's runs and no setting changes the format. */
export const plainDiff = ["--no-ext-diff", "--no-textconv", "--no-color", "--src-prefix=a/", "--dst-prefix=b/"];

/** A room started from a git hook inherits variables that point at one repository and its index. */
const locating = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|NAMESPACE|PREFIX|DIFF_OPTS|.*_PATHSPECS)$/;

export function gitEnvironment(more: GitOptions["env"]): NodeJS.ProcessEnv {
  const inherited = Object.fromEntries(Object.entries(process.env).filter(([name]) => !locating.test(name)));
  // With optional locks, `git status` takes the index's lock, and an agent's own git command could fail on it.
  return { ...inherited, GIT_OPTIONAL_LOCKS: "0", GIT_TERMINAL_PROMPT: "0", LC_ALL: "C", ...more };
}

export function gitArguments(folder: string, args: readonly string[], hasHooks = false): string[] {
  const settings = hasHooks ? overrides : ["core.hooksPath=/dev/null", ...overrides];
  return ["-C", folder, "--no-pager", ...settings.flatMap((setting) => ["-c", setting]), ...args];
}

/** A failure is a refusal, in git's own words. */
export function runGit(folder: string, args: readonly string[], options: GitOptions = {}): Promise<GitResult> {
  const { input, env, okCodes = [], bytesMax = Infinity, secondsMax = gitSecondsMax } = options;
  return new Promise((resolve, reject) => {
    const child = spawn("git", gitArguments(folder, args, options.hasHooks), { env: gitEnvironment(env) });
    const chunks: Buffer[] = [];
    let bytes = 0;
    let complaint = "";
    const timer = setTimeout(() => {
      child.kill();
      reject(new Refusal(`git took more than ${secondsMax} s in ${oneLine(folder)}. Put large folders in .gitignore.`));
    }, secondsMax * 1000);
    child.stdout.on("data", (chunk: Buffer) => {
      chunks.push(chunk);
      bytes += chunk.length;
      if (bytes > bytesMax) child.kill();
    });
    child.stderr.on("data", (chunk: Buffer) => {
      complaint = `${complaint}${chunk}`.slice(-2000);
    });
    // Git may end before it has read its input. Its exit code tells the rest.
    child.stdin.on("error", () => {}).end(input);
    child.on("error", (error) => {
      clearTimeout(timer);
      reject(new Refusal(`git did not start (${error.message}). Install git and put it on the PATH.`));
    });
    child.on("close", (code) => {
      clearTimeout(timer);
      const isCut = bytes > bytesMax;
      if (isCut || code === 0 || okCodes.includes(code ?? -1)) {
        resolve({ stdout: Buffer.concat(chunks, Math.min(bytes, bytesMax)), code: code ?? 0, isCut });
      } else if (!existsSync(folder)) {
        reject(new Refusal(`${oneLine(folder)} no longer exists. Put it back, and the next turn is recorded again.`));
      } else reject(new Refusal(`git says: ${oneLine(complaint, 400) || `exit code ${code}`}`));
    });
  });
}

/** What git prints, less its last newline. */
export async function git(folder: string, args: readonly string[], options: GitOptions = {}): Promise<string> {
  return (await runGit(folder, args, options)).stdout.toString().replace(/\n$/, "");
}

/** The entries that a git command prints with `-z`. */
export async function gitList(folder: string, args: readonly string[]): Promise<string[]> {
  return (await git(folder, args)).split("\0").filter(Boolean);
}

/** Otherwise it is a plain folder. */
export const isRepository = (checkout: string): boolean => existsSync(join(checkout, ".git"));
