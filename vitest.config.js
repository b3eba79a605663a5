import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { defineConfig } from "vitest/config";

const testsIn = (folder) =>
  readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return entry.name === "node_modules" ? [] : testsIn(path);
    return path.endsWith(".test.ts") ? [path] : [];
  });

/** Whether a file imports `node:child_process`, itself or through the helpers in test/. */
function startsPrograms(file, seen = new Set()) {
  if (!file.startsWith("test/") || seen.has(file) || !existsSync(file)) return false;
  const text = readFileSync(file, "utf8");
  const imported = [...text.matchAll(/from "(\..*)\.js"/g)].map(([, path]) => join(dirname(file), `${path}.ts`));
  return text.includes('"node:child_process"') || imported.some((each) => startsPrograms(each, seen.add(file)));
}

function projectOf(file) {
  if (/^test\/(real-agents|package)\//.test(file)) return "external";
  return startsPrograms(file) ? "programs" : "quick";
}

// Tests wait for conditions, so these bounds are only met by a failure, even on a loaded machine.
function project(name, options) {
  const include = testsIn("test").filter((file) => projectOf(file) === name);
  return { test: { name, include, testTimeout: 300_000, hookTimeout: 60_000, ...options } };
}

export default defineConfig({
  test: {
    // A test of a program waits for a good part of its time, so it takes this many to keep two cores busy.
    maxWorkers: 4,
    // They start in the order of their names, which puts the long ones first.
    projects: [
      project("external", { testTimeout: 600_000 }),
      project("programs"),
      // A process for each of these files would take as long as their tests. So they must put back what they change.
      project("quick", { isolate: false, restoreMocks: true, unstubEnvs: true, unstubGlobals: true }),
    ],
  },
});
