// What the system says of a pane's processes.
import { readdirSync, readFileSync } from "node:fs";

interface Stat {
  readonly hasEnded: boolean;
  readonly group: number;
  readonly session: number;
  /** The group that its terminal gives input to. */
  readonly foreground: number;
}

/** From Linux's /proc. Undefined if there is no such process. */
export function statOf(pid: number): Stat | undefined {
  try {
    const afterName = readFileSync(`/proc/${pid}/stat`, "latin1").replace(/^.*\) /s, "");
    const [state, , group, session, , foreground] = afterName.split(" ");
    return { hasEnded: state === "Z", group: Number(group), session: Number(session), foreground: Number(foreground) };
  } catch {
    return undefined;
  }
}

/**
 * Returns a way to ask whether any process of the group still runs. A signal cannot tell: an orphan that has ended
 * takes signals until process 1 collects it, which a container's does late or never.
 */
export function groupWatch(group: number): () => boolean {
  const runsInGroup = (pid: number): boolean => {
    const stat = statOf(pid);
    return stat?.group === group && !stat.hasEnded;
  };
  let survivor: number | undefined;
  return () => {
    if (!trySignal(-group, 0)) return false;
    if (process.platform !== "linux") return true;
    // All processes are read only when the one found last has gone.
    if (!survivor || !runsInGroup(survivor))
      survivor = readdirSync("/proc").map(Number).filter(Boolean).find(runsInGroup);
    return survivor !== undefined;
  };
}

export function trySignal(target: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return Math.abs(target) > 1 && process.kill(target, signal);
  } catch {
    return false;
  }
}
