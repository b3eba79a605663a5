// Runs vitest in a network namespace that has only a loopback, where the system allows one, and prints the count.
import { spawnSync } from "node:child_process";
import { appendFileSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const isolating = ["unshare", "--net", ...(process.getuid() === 0 ? [] : ["--map-current-user", "--keep-caps"])];
const withLoopback = [...isolating, "sh", "-c", 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"', "sh"];
const succeeds = ([file, ...args]) => spawnSync(file, args).status === 0;
const canIsolate = succeeds([...withLoopback, "true"]);
if (!canIsolate) console.error("This system allows no network namespace, so the real agent CLIs run without one.");

const folder = mkdtempSync(join(tmpdir(), "agentmux-results-"));
const results = join(folder, "results.json");
const reporters = ["--reporter=default", "--reporter=json", `--outputFile.json=${results}`];
const vitest = [process.execPath, "node_modules/vitest/vitest.mjs", "run", ...reporters, ...process.argv.slice(2)];
const [file, ...args] = [...(canIsolate ? withLoopback : []), ...vitest];
const { status } = spawnSync(file, args, { stdio: "inherit" });

const { numPassedTests, numFailedTests, numPendingTests } = JSON.parse(readFileSync(results, "utf8"));
rmSync(folder, { recursive: true });
// A file that fails to load has no failed test, and is a failure all the same.
const failed = status === 0 ? 0 : Math.max(1, numFailedTests);
const count = `${numPassedTests} passed, ${failed} failed${numPendingTests > 0 ? `, ${numPendingTests} skipped` : ""}`;
console.log(count);
// `.ci/run` adds up several runs.
if (process.env.TEST_COUNTS) appendFileSync(process.env.TEST_COUNTS, `${count}\n`);
process.exit(status ?? 1);
