import { createContext, Script } from "node:vm";

const context = createContext();
const call = new Script("work()");

/**
 * Undefined if `work` had to be stopped. It must change nothing: only the clock can stop it, so where a busy machine
 * has given it less of the processor than that, it starts again with more time.
 */
export function withinCpuTime<Result>(ms: number, work: () => Result): Result | undefined {
  const start = process.cpuUsage();
  for (let timeout = ms; ; timeout *= 2) {
    try {
      return call.runInContext(Object.assign(context, { work }), { timeout });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    }
    const { user, system } = process.cpuUsage(start);
    if (user + system >= ms * 1000) return undefined;
  }
}
