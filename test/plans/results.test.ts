// The result parsers, on what the real test runners print in a real pane.
import { execFileSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { OuterLooks } from "../../panes/outer-looks.js";
import { Pane } from "../../panes/pane.js";
import { differences } from "../../src/checkout/compare.js";
import { alteredTests } from "../../src/plans/testing/altered.js";
import { findTestCommand } from "../../src/plans/testing/find.js";
import { testVerdict } from "../../src/plans/testing/verdict.js";
import { CommandPane } from "../../src/plans/window/command-pane.js";
import { projectRoot, World } from "../support/world.js";
import { Project } from "../worktrees/project.js";

const cases = `describe("sums", () => {
  test("adds", () => {});
  test("subtracts", () => { throw new Error("off by <one>"); });
  test.skip("divides", () => {});
});
test("is there", () => {});
`;
const python = `import pytest
def test_adds(): pass
def test_subtracts(): raise ValueError("off by " + "<one>")
@pytest.mark.skip
def test_divides(): pass
def test_is_there(): pass
`;
const unittest = `import unittest
class Sums(unittest.TestCase):
    def test_adds(self): pass
    def test_subtracts(self): raise ValueError("off by " + "<one>")
    @unittest.skip("later")
    def test_divides(self): pass
    def test_is_there(self): pass
`;
const vitest = `node ${join(projectRoot, "node_modules/vitest/vitest.mjs")} --globals`;
const pytest = "PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 pytest";
const forNode = { "a.test.mjs": `import { describe, test } from "node:test";\n${cases}` };

const firstAttempt = { results: [], hasAlteredTests: false };

async function verdictOf(command, files, past = firstAttempt) {
  const world = new World();
  for (const [name, text] of Object.entries(files)) world.write(`repo/${name}`, text);
  const commands = new CommandPane(world.repo);
  commands.pane = new Pane({ size: { cols: 40, rows: 10 }, scrollbackLines: 100, looks: new OuterLooks() });
  const env = { ...world.env, CI: "true", AGENTMUX_JUNIT: join(world.root, "report.xml") };
  const ran = await commands.run(command, env, new AbortController().signal);
  await commands.pane.dispose();
  return testVerdict(ran, world.read("report.xml"), past);
}

test.each([
  ["node", "node --test", forNode],
  ["tap", "node --test --test-reporter=tap", forNode],
  ["junit", "node --test --test-reporter=junit", forNode],
  ["vitest", vitest, { "a.test.js": cases }],
  ["junit", `${vitest} --reporter=junit --outputFile="$AGENTMUX_JUNIT"`, { "a.test.js": cases }],
  ["tap", `${vitest} --reporter=tap`, { "a.test.js": cases }],
  ["unittest", "python3 -m unittest", { "test_a.py": unittest }],
  ["pytest", pytest, { "test_a.py": python }],
  ["junit", `${pytest} --junitxml="$AGENTMUX_JUNIT"`, { "test_a.py": python }],
])("%s is read from %s, even where the exit code is lost", async (format, command, files) => {
  const failures = [{ name: expect.stringMatching(/subtracts\b/), excerpt: expect.stringContaining("off by <one>") }];
  expect(await verdictOf(`${command}; true`, files)).toMatchObject({
    outcome: "failure",
    tests: { format, passed: 2, failed: 1, skipped: 1, failures },
  });
});

/** What cargo 1.95, Go 1.26, Jest 30 and Mocha 12 printed in a terminal, for tests like those above. */
const recorded = (name, code = 0) => {
  const output = readFileSync(join(import.meta.dirname, "outputs", `${name}.txt`), "utf8");
  return testVerdict({ code, output }, "", firstAttempt);
};

test.each(["cargo", "go", "jest", "mocha"])("%s is read, and its run of no tests is no pass", async (format) => {
  const { outcome, tests } = await recorded(format);
  const failures = [
    { name: expect.stringMatching(/sums.+subtracts$/i), excerpt: expect.stringContaining("off by <one>") },
  ];
  expect({ outcome, ...tests }).toMatchObject({
    outcome: "failure",
    format,
    passed: 2,
    failed: 1,
    skipped: 1,
    failures,
  });
  expect(tests.failures[0].excerpt).not.toMatch(/later|Test Suites|test result/);
  expect(await recorded(`${format}-none`)).toMatchObject({ summary: "no test ran, and that is no pass" });
});

test.each([
  ["go-plain", "off by <one>"],
  ["go-broken", "undefined: missing"],
  ["jest-broken", "Cannot find module './missing'"],
])("%s counts no failed test, and yet its cause is fed back", async (name, cause) => {
  expect(await recorded(name, 1)).toMatchObject({ outcome: "failure", output: expect.stringContaining(cause) });
});

test.each(["node --test", "python3 -m unittest", `${vitest} --passWithNoTests`, `${pytest}; true`])(
  "no tests is no pass: %s",
  async (command) => {
    expect(await verdictOf(command, {})).toMatchObject({
      outcome: "failure",
      summary: "no test ran, and that is no pass",
    });
  },
);

test.each(["spec", "tap", "junit"])("a file that ends before its tests is no test in node's %s", async (reporter) => {
  const files = { "a.test.mjs": "process.exit(0);" };
  const verdict = (past) => verdictOf(`node --test --test-reporter=${reporter}`, files, past);
  expect(await verdict(firstAttempt)).toMatchObject({
    outcome: "success",
    summary: "1 file passed, with no count of tests",
  });
  expect(await verdict({ results: [{ passed: 0, failed: 1 }] })).toMatchObject({ outcome: "failure" });
});

test("a script of plain assertions that failed can pass", async () => {
  const { tests } = await verdictOf("node --test", { "a.test.mjs": "throw 1;" });
  expect(tests).toMatchObject({ failed: 1, bareFiles: 1 });
  expect(await verdictOf("node --test", { "a.test.mjs": "" }, { results: [tests] })).toMatchObject({
    outcome: "success",
  });
});

test.each([
  [0, "1..2\nok 1 - a\nok 2 - b", "success", "2 passed, 0 failed"],
  [0, "1..3\nok 1 - a", "failure", "1 passed, 1 failed"],
  [0, "1..1\nok 1 - a # SKIP", "failure", "no test ran, and that is no pass"],
  [3, "1..1\nok 1 - a", "failure", "1 passed, 0 failed, but exit code 3"],
  [0, "All is well.", "success", "exit code 0, with no count of tests"],
  [2, '<testsuites>\n<testcase name="cut', "failure", "exit code 2"],
])("exit code %i with %j is a %s", async (code, output, outcome, summary) => {
  expect(await testVerdict({ code, output }, "", firstAttempt)).toMatchObject({ outcome, summary });
});

test.each([
  ["1..2\nok 1\nok 2", true, "success", "2 passed, 0 failed, but 3 ran before"],
  ["", true, "failure", "no test is counted now that the tests have changed, and 3 ran before"],
  ["", false, "success", "exit code 0, with no count of tests"],
])("after three tests ran, %j with altered tests %s is a %s", async (output, hasAlteredTests, outcome, summary) => {
  const past = { results: [{ passed: 2, failed: 1 }], hasAlteredTests };
  expect(await testVerdict({ code: 0, output }, "", past)).toMatchObject({ outcome, summary });
});

test("the test command is found by the project's files", () => {
  const world = new World();
  const found = (name, file, text = "") => {
    world.write(`${name}/${file}`, text);
    return findTestCommand(join(world.root, name), "/usr/bin");
  };
  expect(found("a", "package.json", '\ufeff{"scripts": {"test": "vitest"}}')).toBe("npm test");
  expect(found("b", "package.json", '{"scripts": {"test": "echo no test specified"}}')).toBeUndefined();
  expect(found("c", "tests/test_a.py")).toMatch(/^pytest /);
  expect(found("d", "Cargo.toml")).toBe("cargo test");
  expect(found("e", "go.mod")).toBe("go test -v ./...");
  expect(found("f", "Makefile", "all:\r\ntest: all\r\n")).toBe("make test");
  expect(found("g", "Makefile", "test := 1\n")).toBeUndefined();
});

test("changed, deleted and renamed tests are pointed out, as is another test command, and new ones are not", async () => {
  const world = new Project();
  const npm = (script, version = 1) => JSON.stringify({ version, scripts: { test: script } });
  const files = {
    "tests/data.json": ["1", "2"],
    "sum_test.go": ["package sum", undefined],
    "sum.spec.ts": ["it adds", undefined],
    "sum.off": [undefined, "it adds"],
    "package.json": [npm("vitest"), npm("true")],
    Makefile: ["test:\n\t./check\n", "test:\n\t-./check\n"],
    "new.test.js": [undefined, "new"],
    "src/latest.js": ["3", "4"],
    "same/package.json": [npm("vitest"), npm("vitest", 2)],
    "same/Makefile": ["test:\n\t./check\n", "test:\n\t./check\nall:\n"],
    "first/package.json": [npm("echo no test specified"), npm("vitest")],
  };
  const [before, after] = [0, 1].map((at) => {
    for (const [path, texts] of Object.entries(files)) {
      if (texts[at]) world.write(`repo/${path}`, texts[at]);
      else rmSync(join(world.repo, path), { force: true });
    }
    world.git(world.repo, "add", "--all");
    return world.git(world.repo, "write-tree");
  });
  const shelf = { run: async (args) => ({ stdout: execFileSync("git", args, { cwd: world.repo, env: world.env }) }) };
  expect(await alteredTests(shelf, await differences(shelf, before, after))).toEqual([
    { path: "Makefile", change: "modified" },
    { path: "package.json", change: "modified" },
    { path: "sum.off", from: "sum.spec.ts", change: "renamed" },
    { path: "sum_test.go", change: "deleted" },
    { path: "tests/data.json", change: "modified" },
  ]);
});
