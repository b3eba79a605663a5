// A project's test command.
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { parse } from "jsonc-parser";
import which from "which";

const pythonTest = /^test_.*\.py$|_test\.py$/;

function npmScript(text: string): string | undefined {
  const script: unknown = parse(text)?.scripts?.test;
  return typeof script === "string" && !script.includes("no test specified") ? script : undefined;
}

const makefiles = ["GNUmakefile", "makefile", "Makefile"];
const makeRule = (text: string): string | undefined => /^test\s*:(?!=).*(\r?\n\t.*)*/m.exec(text)?.[0];

/** For a file that says what `npm test` or `make test` does: a way to read that part of it. */
export function recipeReader(path: string): ((text: string) => string | undefined) | undefined {
  const name = basename(path);
  return name === "package.json" ? npmScript : makefiles.includes(name) ? makeRule : undefined;
}

/** Undefined if the folder shows no sign of tests. */
export function findTestCommand(folder: string, path: string): string | undefined {
  const has = (name: string): boolean => existsSync(join(folder, name));
  const stat = (name: string) => statSync(join(folder, name), { throwIfNoEntry: false });
  const text = (name: string): string => (stat(name)?.isFile() ? readFileSync(join(folder, name), "utf8") : "");
  const list = (name: string): string[] => (stat(name)?.isDirectory() ? readdirSync(join(folder, name)) : []);

  if (npmScript(text("package.json"))) return "npm test";
  if (has("Cargo.toml")) return "cargo test";
  if (has("go.mod")) return "go test -v ./...";
  const namesPytest = ["pyproject.toml", "setup.cfg", "tox.ini"].some((name) => text(name).includes("pytest"));
  const files = [".", "test", "tests"].flatMap(list);
  if (namesPytest || files.some((name) => pythonTest.test(name) || ["pytest.ini", "conftest.py"].includes(name))) {
    const isOnPath = which.sync("pytest", { path, nothrow: true });
    const pytest = has(".venv/bin/pytest") ? ".venv/bin/pytest" : isOnPath ? "pytest" : "python3 -m pytest";
    return `${pytest} --junitxml="$AGENTMUX_JUNIT"`;
  }
  if (makefiles.some((name) => makeRule(text(name)))) return "make test";
  return files.some((name) => /\.test\.[cm]?js$/.test(name)) ? "node --test" : undefined;
}
