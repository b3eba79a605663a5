// A project's test command, and its test files.
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import which from "which";
import type { FileChange } from "../../room/types.js";

const pythonTest = /^test_.*\.py$|_test\.py$/;

/** Undefined if the folder shows no sign of tests. */
export function findTestCommand(folder: string, path: string): string | undefined {
  const has = (name: string): boolean => existsSync(join(folder, name));
  const stat = (name: string) => statSync(join(folder, name), { throwIfNoEntry: false });
  const text = (name: string): string => (stat(name)?.isFile() ? readFileSync(join(folder, name), "utf8") : "");
  const list = (name: string): string[] => (stat(name)?.isDirectory() ? readdirSync(join(folder, name)) : []);

  const script: unknown = parse(text("package.json"))?.scripts?.test;
  if (typeof script === "string" && !script.includes("no test specified")) return "npm test";
  if (has("Cargo.toml")) return "cargo test";
  if (has("go.mod")) return "go test -v ./...";
  const namesPytest = ["pyproject.toml", "setup.cfg", "tox.ini"].some((name) => text(name).includes("pytest"));
  const files = [".", "test", "tests"].flatMap(list);
  if (namesPytest || files.some((name) => pythonTest.test(name) || ["pytest.ini", "conftest.py"].includes(name))) {
    const isOnPath = which.sync("pytest", { path, nothrow: true });
    const pytest = has(".venv/bin/pytest") ? ".venv/bin/pytest" : isOnPath ? "pytest" : "python3 -m pytest";
    return `${pytest} --junitxml="$AGENTMUX_JUNIT"`;
  }
  if (["GNUmakefile", "makefile", "Makefile"].some((name) => /^test\s*:(?!=)/m.test(text(name)))) return "make test";
  return files.some((name) => /\.test\.[cm]?js$/.test(name)) ? "node --test" : undefined;
}

const testFile =
  /(^|\/)(tests?|specs?|__tests__|__snapshots__|testdata)\/|(^|\/)(tests?[_.-][^/]*|conftest\.py|pytest\.ini|(vitest|jest)\.config\.\w+)$|[._-](test|spec)\.\w+$/i;

/** A new test weakens none. */
export function alteredTests(files: readonly FileChange[]): FileChange[] {
  return files.filter(({ path, from, change }) => change !== "added" && testFile.test(from ?? path));
}
