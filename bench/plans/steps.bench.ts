// The time that the runner adds between two steps, by the commands' and the agent's own clocks.
import { loadavg } from "node:os";
import { test } from "vitest";
import { installAgents, Workshop } from "../../test/plans/workshop.js";
import { median, quantile, range } from "../numbers.js";

const rounds = Number(process.env.ROUNDS ?? 40);
const files = Number(process.env.FILES ?? 1000);
const now = () => performance.timeOrigin + performance.now();

test("between steps", { timeout: 1_200_000 }, async () => {
  const world = new Workshop();
  world.commit(world.repo, Object.fromEntries(range(files).map((file) => [`d${file % 50}/f${file}.js`, `${file}`])));
  const stamp = (name) => `run = "date +%s%N >> ~/${name}"`;
  world.plan(
    "loop",
    `[steps.work]\nagent = "claude"\nprompt = "Go on."\nsuccess = "first"\nattempts = ${rounds + 1}
     [steps.first]\n${stamp("first")}\nsuccess = "second"
     [steps.second]\n${stamp("second")}\nsuccess = "work"`,
  );
  const started = installAgents(world);
  const run = world.launch("claude", "--plan", "loop", "--task", "Count.");
  const claude = await started("claude");
  const wokenAt = [];
  const { model } = claude.fake;
  claude.fake.model = (context) => model(context, wokenAt.push(now()));
  const reportedAt = [];
  for (const round of range(rounds + 1)) {
    await claude.woken();
    await claude.write({ "sum.mjs": `${round}` });
    reportedAt.push(now());
    await claude.report("Done.", round === rounds);
  }
  await run.ended();

  const stamps = (name) =>
    world
      .read(`home/${name}`)
      .trim()
      .split("\n")
      .map((nanos) => nanos / 1e6);
  const [first, second] = [stamps("first"), stamps("second")];
  const { entries } = await world.shown();
  const promptedAt = entries.filter(({ given }) => given?.agent).map(({ at }) => Date.parse(at));
  const gaps = {
    "an agent's report to a command's start": (round) => first[round] - reportedAt[round],
    "a command's end to the next one's start": (round) => second[round] - first[round],
    "a command's end to the prompt being stored": (round) => promptedAt[round + 1] - second[round],
    "the same, to the agent having it (with the wake)": (round) => wokenAt.at(round - rounds) - second[round],
  };
  const rows = Object.entries(gaps).map(([name, gap]) => {
    const times = range(rounds).map(gap);
    return `${name}: median ${median(times).toFixed(0)} ms, 95th percentile ${quantile(times, 0.95).toFixed(0)} ms`;
  });
  console.log([`${rounds} rounds, ${files} files, load ${loadavg()[0].toFixed(1)}`, ...rows].join("\n"));
});
