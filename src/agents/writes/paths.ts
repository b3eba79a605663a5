// The real paths that a tool call is about to write.
import { readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { ToolUse } from "../../../providers/provider.js";
import { withinCpuTime } from "../../shared/flow/cpu-time.js";
import { shellJudgingMsMax } from "../../shared/limits.js";
import { isWithin, withHome } from "../../shared/places.js";
import { from, type Write } from "./write.js";

/** As on Linux. A loop of links ends here. */
const linksFollowedMax = 40;
/** No system opens a longer path. */
const pathCharsMax = 4096;

function attempt(read: () => string): string | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** Also for a file that does not exist yet, and for a link to one. */
function realPath(path: string, linksLeft = linksFollowedMax): string {
  const real = attempt(() => realpathSync.native(path));
  if (real) return real;
  const name = realName(path, linksLeft);
  const target = linksLeft > 0 ? attempt(() => readlinkSync(name)) : undefined;
  return target === undefined ? name : realPath(from(dirname(name), target), linksLeft - 1);
}

function realName(path: string, linksLeft = linksFollowedMax): string {
  return path === dirname(path) ? path : join(realPath(dirname(path), linksLeft), basename(path));
}

function realPaths(writes: readonly Write[], checkout: string): string[] {
  return writes
    .filter(({ path }) => path.length <= pathCharsMax)
    .map(({ path, isOfName }) => {
      const real = isOfName && !path.endsWith("/") ? realName(path) : realPath(path);
      return isOfName && isWithin(checkout, real) ? checkout : real;
    });
}

export async function pathsWrittenBy(tool: ToolUse, startFolder: string, checkout: string): Promise<string[]> {
  const { command, paths = [] } = tool;
  const cwd = from(startFolder, tool.cwd ?? ".");
  if (!command) {
    const writes = paths.map((path) => ({ path: from(cwd, withHome(path)) }));
    return realPaths(writes, checkout);
  }
  const { writesIn } = await import("./shell.js");
  // One that takes too long to judge may write anywhere.
  return withinCpuTime(shellJudgingMsMax, () => realPaths(writesIn(command, cwd), checkout)) ?? [checkout];
}
