// Whether a command or a test run succeeded, and what to tell the next step.
import { stepOutputCharsMax } from "../../shared/limits.js";
import { counted } from "../../shared/text.js";
import type { Result } from "../entries.js";
import type { Ran } from "../window/command-pane.js";
import type { TestResults } from "./results.js";

/** Leaves room for the notes that follow it. */
const detailCharsMax = stepOutputCharsMax - 2000;

export const noTestCommand: Result = {
  outcome: "failure",
  summary: "no test command was found",
  output: "No tests were found. Add some that npm test, node --test, pytest, cargo test, go test or make test runs.",
};

function countsText({ passed, failed, skipped }: TestResults): string {
  return `${passed} passed, ${failed} failed${skipped > 0 ? `, ${skipped} skipped` : ""}`;
}

function tailOf(output: string): string {
  return output.trimEnd().split("\n").slice(-60).join("\n").slice(-detailCharsMax).trim();
}

export function verdictByCode({ code, output }: Ran): Result {
  const summary = `exit code ${code}`;
  if (code === 0) return { outcome: "success", summary, output: tailOf(output) };
  return { outcome: "failure", summary, output: `It ended with ${summary}.\n${tailOf(output)}`.trim() };
}

function failuresText({ failures, failed }: TestResults): string {
  let charsFree = detailCharsMax - failures.reduce((sum, { name }) => sum + name.length + 4, 0);
  const shown = failures.map(({ name, excerpt }) => {
    charsFree -= excerpt.length;
    return `✗ ${name}${charsFree > 0 && excerpt ? `\n${excerpt}\n` : ""}`;
  });
  const more = failed > failures.length ? [`… and ${counted(failed - failures.length, "other")}`] : [];
  return [...shown, ...more].join("\n").trim();
}

const testsRun = ({ passed, failed, bareFiles = 0 }: TestResults): number => passed + failed - bareFiles;

/** What is known of the same step's earlier attempts. */
interface Past {
  readonly results: readonly TestResults[];
  readonly hasAlteredTests: boolean;
}

/** Some commands print counts only when a test fails, so their loss alone proves nothing. */
function uncountedVerdict(ran: Ran, ranBefore: number, hasAlteredTests: boolean): Result {
  const verdict = verdictByCode(ran);
  if (verdict.outcome === "failure") return verdict;
  if (ranBefore === 0 || !hasAlteredTests) return { ...verdict, summary: "exit code 0, with no count of tests" };
  const summary = `no test is counted now that the tests have changed, and ${ranBefore} ran before`;
  return { outcome: "failure", summary, output: `Tests: ${summary}. That is no pass.\n${verdict.output}`.trim() };
}

/** A pass needs all of: exit code 0, no failed test, and one that passed. */
function judged(tests: TestResults, code: number, ranBefore: number): Pick<Result, "outcome" | "summary"> {
  const [counts, ran] = [countsText(tests), testsRun(tests)];
  if (tests.failed > 0) return { outcome: "failure", summary: counts };
  if (tests.passed === 0 || (ran <= 0 && ranBefore > 0))
    return { outcome: "failure", summary: "no test ran, and that is no pass" };
  if (code !== 0) return { outcome: "failure", summary: `${counts}, but exit code ${code}` };
  // A script of plain assertions is such a file too, so this alone fails nothing.
  if (ran <= 0)
    return { outcome: "success", summary: `${counted(tests.passed, "file")} passed, with no count of tests` };
  return { outcome: "success", summary: ran < ranBefore ? `${counts}, but ${ranBefore} ran before` : counts };
}

export async function testVerdict(ran: Ran, report: string, past: Past): Promise<Result> {
  const tests = (await import("./results.js")).readResults(ran.output, report);
  const ranBefore = Math.max(0, ...past.results.map(testsRun));
  if (!tests) return uncountedVerdict(ran, ranBefore, past.hasAlteredTests);
  const { outcome, summary } = judged(tests, ran.code, ranBefore);
  if (outcome === "success") return { outcome, summary, output: summary, tests };
  const detail = tests.failures.length > 0 ? failuresText(tests) : tailOf(ran.output);
  return { outcome, summary, output: `Tests: ${summary}\n\n${detail}`.trim(), tests };
}
