// Measures agentmux beside tmux, and zellij if it is installed. Linux only, as it reads /proc.
import { mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, cpus, loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { Command, InvalidArgumentError } from "commander";
import { isInstalled, multiplexers } from "./multiplexers.js";
import { range } from "./numbers.js";
import { report, scenariosWithConsole } from "./report.js";
import { scenarios } from "./scenarios.js";
import { Trial } from "./trial.js";

const listOf = (known) => (text) => {
  const names = text.split(",");
  if (names.every((name) => Object.hasOwn(known, name))) return names;
  throw new InvalidArgumentError(`Choose from ${Object.keys(known).join(", ")}.`);
};

function roundCount(text) {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a whole number above 0.");
}

const usualMultiplexers = Object.keys(multiplexers).filter((name) => name !== "zellij" || isInstalled(name));
const command = new Command("npm run bench --")
  .option("--scenario <names>", "what to measure, with commas between", listOf(scenarios), Object.keys(scenarios))
  .option("--mux <names>", "whom to measure", listOf(multiplexers), usualMultiplexers)
  .option("--rounds <count>", "the table shows the median of these", roundCount, 3)
  .parse();
const options = command.opts();
const missing = options.mux.find((name) => !isInstalled(name));
if (missing) command.error(`${missing} was not found. Put it on PATH, or set ${missing.toUpperCase()}_BIN.`);
if (process.platform !== "linux") command.error("The benchmark runs on Linux only.");

const folder = mkdtempSync(join(tmpdir(), "bench-"));

async function exit(code) {
  await Trial.closeAll();
  rmSync(folder, { recursive: true, force: true });
  process.exit(code);
}

/** Each round starts with another multiplexer, so that none always meets a warm machine. */
async function runRound(scenario, round) {
  const names = options.mux.filter((name) => name !== "agentmux+console" || scenariosWithConsole.has(scenario));
  const order = names.map((_, index) => names[(index + round) % names.length]);
  const results = await scenarios[scenario](order, folder).finally(() => Trial.closeAll());
  return order.flatMap((name, index) => {
    const figures = Object.entries(results[index]);
    console.error(
      `${scenario}, round ${round + 1}, ${name}:`,
      ...figures.map(([key, value]) => `${key}=${value.toFixed(2)}`),
    );
    return figures.map(([key, value]) => ({ figure: `${scenario}.${key}`, name, value }));
  });
}

for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => exit(130));
const load = loadavg()[0].toFixed(1);
const samples = [];
let hasFailed = false;
for (const scenario of options.scenario) {
  try {
    for (const round of range(options.rounds)) samples.push(...(await runRound(scenario, round)));
  } catch (error) {
    console.error(`${scenario} failed: ${error.message}`);
    hasFailed = true;
  }
}
const machine = `${availableParallelism()} cores of ${cpus()[0]?.model}, load ${load} at the start`;
console.log(`${report(samples)}\n\nRounds: ${options.rounds}. Node ${process.version}, ${machine}.`);
await exit(hasFailed ? 1 : 0);
