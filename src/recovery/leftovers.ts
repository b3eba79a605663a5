// Finds and ends what a room's programs started, also where it ignores a hang-up or has left the terminal.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

interface Process {
  readonly pid: number;
  readonly parent: number;
  /** Its session. Without /proc, its process group. */
  readonly leader: number;
  /** With the id, tells it from a later process that gets the same id. */
  readonly startedAt: string;
  readonly command: string;
  readonly origin: string;
}

const graceMs = 2000;
const lookAgainMs = 25;

export class Leftovers {
  private readonly known = new Set<string>();

  /** The sought values of `AGENTMUX_ORIGIN`, which a pane's program hands down to all that it starts. `a` also finds `a-b`. */
  constructor(private readonly marks: readonly string[]) {}

  /**
   * Those that are marked, in the sessions of these leaders, or found before, and all their descendants. Call it before
   * the panes end too: afterwards nothing links a process that cleared its variables to its pane.
   */
  find(leaders: readonly number[] = []): number[] {
    const idOf = ({ pid, startedAt }: Process): string => `${pid} ${startedAt}`;
    const isMarked = ({ origin }: Process): boolean => this.marks.some((mark) => `${origin}-`.startsWith(`${mark}-`));
    // Another room goes on, even if it was started from a pane of this one.
    const all = processes().filter(
      ({ pid, command }) => pid !== process.pid && !command.startsWith("agentmux server "),
    );
    const found = new Set(
      all.filter((each) => this.known.has(idOf(each)) || leaders.includes(each.leader) || isMarked(each)),
    );
    for (const member of found) {
      this.known.add(idOf(member));
      for (const each of all) if (each.parent === member.pid) found.add(each);
    }
    return [...found].map(({ pid }) => pid);
  }

  /** Asks, and kills after a moment. Resolves to those that are not ours to end, such as what sudo started. */
  async end(): Promise<number[]> {
    const asked = new Set<number>();
    const refused = new Set<number>();
    const start = performance.now();
    for (;;) {
      const left = this.find().filter((pid) => !refused.has(pid));
      const waitedMs = performance.now() - start;
      if (left.length === 0 || waitedMs > 3 * graceMs) return [...refused, ...left];
      for (const pid of left) {
        const signals = waitedMs > graceMs ? ["SIGKILL"] : asked.has(pid) ? [] : ["SIGHUP", "SIGTERM", "SIGCONT"];
        asked.add(pid);
        try {
          for (const signal of signals) process.kill(pid, signal);
        } catch (error) {
          if ((error as NodeJS.ErrnoException).code === "EPERM") refused.add(pid);
        }
      }
      await sleep(lookAgainMs);
    }
  }
}

function originIn(variables: string): string {
  return /(?:^|[\0 ])AGENTMUX_ORIGIN=([\w-]+)/.exec(variables)?.[1] ?? "";
}

function processes(): Process[] {
  if (process.platform === "linux")
    return readdirSync("/proc").flatMap((name) => (/^\d+$/.test(name) ? fromProc(name) : []));
  const columns = "pid=,ppid=,pgid=,stat=,lstart=,command=";
  const env = { PATH: "/bin:/usr/bin", LC_ALL: "C" };
  return fromPs(execFileSync("ps", ["-A", "-E", "-ww", "-o", columns], { env, encoding: "utf8", maxBuffer: 1 << 28 }));
}

function fromProc(pid: string): Process[] {
  const read = (file: string): string => {
    try {
      return readFileSync(`/proc/${pid}/${file}`, "utf8");
    } catch {
      // It has just ended, or is another user's.
      return "";
    }
  };
  const fields = read("stat")
    .replace(/^.*\) /s, "")
    .split(" ");
  const [state, parent, , session] = fields;
  if (!state || state === "Z") return [];
  const ids = { pid: Number(pid), parent: Number(parent), leader: Number(session), startedAt: fields[19]! };
  return [{ ...ids, command: read("cmdline"), origin: originIn(read("environ")) }];
}

/** ps prints the variables after the command, with spaces between. */
export function fromPs(output: string): Process[] {
  const lines = output.matchAll(/^ *(\d+) +(\d+) +(\d+) +[^Z\s]\S* +((?:\S+ +){4}\d+) +(.*)$/gm);
  return [...lines].map(([, pid, parent, group, startedAt = "", command = ""]) => {
    const ids = { pid: Number(pid), parent: Number(parent), leader: Number(group), startedAt };
    return { ...ids, command, origin: originIn(command) };
  });
}
