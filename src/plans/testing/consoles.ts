// What test runners print for a person, where they are not asked for JUnit or TAP.

import { parentsOf } from "../../checkout/raw-paths.js";
import { failuresKeptMax } from "../../shared/limits.js";
import type { TestFailure, TestResults } from "./results.js";

interface Dialect {
  readonly format: string;
  /** Lines with counts. A command may run the runner several times, so they add up. */
  readonly summary: RegExp;
  /** A heading with the failing test's name. Its excerpt runs from there to the next one, or to `until`. */
  readonly failure: RegExp;
  readonly until: RegExp;
  /** Where failures are listed twice, the list to read starts here. */
  readonly from?: string;
}

const dialects: readonly Dialect[] = [
  {
    format: "node",
    summary: /^ℹ (pass|fail|cancelled|skipped|todo) \d+$/gm,
    from: "✖ failing tests:\n",
    failure: /^✖ (.+?)(?: \([\d.]+ms\))?$/gm,
    until: /^\S/m,
  },
  {
    format: "vitest",
    summary: /^ +Tests {2}(\d+ \w+.*\(\d+\)|no tests)$|^No test files found/gm,
    failure: /^ FAIL {2}(.+)$/gm,
    until: /^⎯/m,
  },
  {
    format: "pytest",
    summary: /^(=+ )?(no tests ran|\d+ [a-z]+(, \d+ [a-z]+)*) in [\d.]+s\b.*$/gm,
    failure: /^_+ (_*[^_\s].{0,500}) _+$/gm,
    until: /^===/m,
  },
  {
    format: "jest",
    summary: /^Tests: +\d+ .*total$|^No tests found/gm,
    failure: /^ {2}● (?!Console$)(.+)$/gm,
    until: /^\S/m,
  },
  {
    format: "mocha",
    summary: /^ {2}\d+ (passing \(\w+\)|failing|pending)$/gm,
    from: " failing\n",
    failure: /^ {2}\d+\) ((?:.+\n {4,})*?.+):$/gm,
    until: /^\S/m,
  },
  { format: "cargo", summary: /^test result: .*$/gm, failure: /^---- (.+) stdout ----$/gm, until: /^failures:/m },
];

const words = {
  passed: "pass(?:ed|ing)?",
  failed: "fail(?:ed|ing)?|errors?|cancelled",
  skipped: "skipped|ignored|todo|pending",
};

function countOf(lines: readonly string[], word: string): number {
  const pattern = new RegExp(`(\\d+) (?:${word})\\b|^ℹ (?:${word}) (\\d+)`, "g");
  const counts = lines.flatMap((line) => [...line.matchAll(pattern)]);
  return counts.reduce((sum, [, before, after]) => sum + Number(before ?? after), 0);
}

function failuresIn(output: string, { failure, until, from = "" }: Omit<Dialect, "format" | "summary">): TestFailure[] {
  const text = output.includes(from) ? output.slice(output.indexOf(from) + from.length) : "";
  const headings = [...text.matchAll(failure)];
  return headings.map((heading, at) => ({
    name: heading[1]!,
    excerpt: text.slice(heading.index + heading[0].length, headings[at + 1]?.index).split(until, 1)[0]!,
  }));
}

/** What one test printed. Parallel tests take turns, and a line that starts with === says whose turn it is. */
function goOutputOf(test: string, text: string): string {
  const parts = text.matchAll(/^=== (?:RUN|CONT|NAME) +(\S+)\n((?:(?!=== | *--- ).*\n)*)/gm);
  return [...parts].flatMap(([, name, output]) => (name === test ? output : [])).join("");
}

/** Go prints no totals. A test with subtests counts only if it failed and none of them did. */
function readGo(text: string): TestResults | undefined {
  const isVerbose = /^=== RUN /m.test(text);
  const isEmpty = /\[no (test files|tests to run)\]$/m.test(text) && !/^(ok\s.*[^\]]|FAIL.*)$/m.test(text);
  if (!isVerbose && !isEmpty) return undefined;
  const named = (verdict: string): string[] =>
    [...text.matchAll(new RegExp(`^ *--- ${verdict}: (\\S+) \\(`, "gm"))].map(([, name]) => name!);
  const [passed, failed, skipped] = [named("PASS"), named("FAIL"), named("SKIP")];
  const groups = groupsAmong([...passed, ...skipped]);
  const failedGroups = groupsAmong(failed);
  const failing = failed.filter((name) => !failedGroups.has(name));
  return {
    format: "go",
    passed: passed.filter((name) => !groups.has(name)).length,
    failed: failing.length,
    skipped: skipped.length,
    failures: failing.slice(0, failuresKeptMax).map((name) => ({ name, excerpt: goOutputOf(name, text) })),
  };
}

/** `TestSums` and `TestSums/small` for `TestSums/small/adds`. */
const groupsAmong = (tests: readonly string[]): Set<string> => new Set(tests.flatMap(parentsOf));

/** Before Python 3.12 it exits with 0 when it finds no test. */
function readUnittest(text: string): TestResults | undefined {
  const [, ran, verdict = ""] = /^Ran (\d+) tests? in .*\n\n(.*)/m.exec(text) ?? [];
  if (ran === undefined) return undefined;
  const count = (word: string): number => Number(new RegExp(`[(,] ?${word}=(\\d+)`).exec(verdict)?.[1] ?? 0);
  const [failed, skipped] = [count("failures") + count("errors"), count("skipped")];
  const failures = failuresIn(text, { failure: /^(?:FAIL|ERROR): (.+)\n(?:.+\n)?-{70}$/gm, until: /^[=-]{70}$/m });
  return { format: "unittest", passed: Math.max(0, Number(ran) - failed - skipped), failed, skipped, failures };
}

export function readConsole(text: string): TestResults | undefined {
  for (const dialect of dialects) {
    const lines = text.match(dialect.summary);
    if (!lines) continue;
    return {
      format: dialect.format,
      passed: countOf(lines, words.passed),
      failed: countOf(lines, words.failed),
      skipped: countOf(lines, words.skipped),
      failures: failuresIn(text, dialect),
    };
  }
  return readGo(text) ?? readUnittest(text);
}
