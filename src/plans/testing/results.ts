// What a test command's output says: how many passed, how many failed, and which.
import { parseXml, XmlElement } from "@rgrove/parse-xml";
import { Parser, type Result as TapPoint } from "tap-parser";
import { excerptCharsMax, failuresKeptMax } from "../../shared/limits.js";
import { oneLine, plainText } from "../../shared/text.js";
import { readConsole } from "./consoles.js";

export interface TestFailure {
  readonly name: string;
  readonly excerpt: string;
}

export interface TestResults {
  readonly format: string;
  readonly passed: number;
  readonly failed: number;
  readonly skipped: number;
  /** Those of the passed and failed that are whole files: node's runner counts a file with no test in it as one. */
  readonly bareFiles?: number;
  /** The first of them. */
  readonly failures: readonly TestFailure[];
}

function casesIn(element: XmlElement): XmlElement[] {
  return element.name === "testcase" ? [element] : childrenOf(element).flatMap(casesIn);
}

function childrenOf(element: XmlElement): XmlElement[] {
  return element.children.filter((child) => child instanceof XmlElement);
}

function readJunit(text: string): TestResults | undefined {
  const start = text.search(/^<testsuites?[\s>]|(?<=\?>\s?)<testsuites?[\s>]/m);
  if (start < 0) return undefined;
  let cases: XmlElement[];
  try {
    const end = Math.max(text.lastIndexOf("</testsuite"), start);
    cases = casesIn(parseXml(text.slice(start, text.indexOf(">", end) + 1)).root!);
  } catch {
    // A report that was cut short says nothing. The output and the exit code still do.
    return undefined;
  }
  const within = (test: XmlElement, ...names: string[]) => childrenOf(test).find(({ name }) => names.includes(name));
  const counted = cases.filter((test) => !within(test, "skipped"));
  const failures = counted.flatMap((test) => {
    const failure = within(test, "failure", "error");
    const name = [test.attributes.classname, test.attributes.name].filter(Boolean).join(" > ");
    return failure ? [{ name, excerpt: failure.text.trim() || (failure.attributes.message ?? "") }] : [];
  });
  const [failed, skipped] = [failures.length, cases.length - counted.length];
  return { format: "junit", passed: counted.length - failed, failed, skipped, failures };
}

function readTap(text: string): TestResults | undefined {
  if (!/^(TAP version \d+|1\.\.\d+( #.*)?)$/m.test(text)) return undefined;
  const events = Parser.parse(`${text}\n`, { flat: true });
  const points: TapPoint[] = events.flatMap(([type, point]) => (type === "assert" ? [point] : []));
  const counted = points.filter(({ skip, todo }) => !skip && !todo);
  const failures = counted.flatMap(({ ok, fullname, id, diag }) => {
    const { duration_ms: _, ...facts } = diag ?? {};
    const lines = Object.entries(facts).map(
      ([key, fact]) => `${key}: ${typeof fact === "string" ? fact : JSON.stringify(fact)}`,
    );
    return ok ? [] : [{ name: fullname || `test ${id}`, excerpt: lines.join("\n") }];
  });
  const planned = [...text.matchAll(/^1\.\.(\d+)/gm)].reduce((sum, [, count]) => sum + Number(count), 0);
  const ran = text.match(/^(not )?ok\b/gm)?.length ?? 0;
  const bailOut = /^Bail out!.*/m.exec(text)?.[0];
  const passed = counted.length - failures.length;
  if (bailOut || ran < planned)
    failures.push({ name: "the tests stopped early", excerpt: bailOut ?? `${ran} of ${planned} ran` });
  return { format: "tap", passed, failed: failures.length, skipped: points.length - counted.length, failures };
}

/** Frames inside a runtime or a test runner tell nobody anything. */
const foreignFrame = /^.*(\(node:|at (async )?node:|node_modules\/).*\n?/gm;

function excerptOf(text: string): string {
  const excerpt = plainText(text.slice(0, 20 * excerptCharsMax))
    .replace(foreignFrame, "")
    .replace(/^\n+/, "")
    .trimEnd();
  if (excerpt.length <= excerptCharsMax) return excerpt;
  // Some runners put the error first, and some last.
  return `${excerpt.slice(0, excerptCharsMax / 2)}\n[…]\n${excerpt.slice(-excerptCharsMax / 2)}`;
}

const bareFile =
  /^[ \t]*(?:[✔✖] |(?:not )?ok \d+ - |<testcase name=")((?:\/.*|\S+)\.[cm]?[jt]s)(?: \([\d.]+ms\)$|$|" time="[\d.]+" classname="test")/gm;

/** `report` is a JUnit file's text, if the command wrote one. Undefined if neither is in a known format. */
export function readResults(output: string, report = ""): TestResults | undefined {
  const text = plainText(output);
  const results = readJunit(plainText(report)) ?? readJunit(text) ?? readTap(text) ?? readConsole(text);
  const failures = results?.failures.slice(0, failuresKeptMax) ?? [];
  return (
    results && {
      ...results,
      bareFiles: new Set([...plainText(report).matchAll(bareFile), ...text.matchAll(bareFile)].map(([, file]) => file))
        .size,
      failures: failures.map(({ name, excerpt }) => ({ name: oneLine(name), excerpt: excerptOf(excerpt) })),
    }
  );
}
