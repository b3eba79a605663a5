// From `say` to the model's request, beside a line that is submitted straight to the same CLI with no agentmux.
import { setTimeout as sleep } from "node:timers/promises";
import { test } from "vitest";
import { median } from "../numbers.js";
import { clis, Rig, within } from "./rig.js";

const rounds = Number(process.env.WAKES ?? 15);

async function timeToRequest(rig, submit) {
  await rig.rests(30_000);
  await sleep(400);
  const before = rig.requests.length;
  const startedAt = performance.now();
  await submit();
  if (!(await within(30_000, () => rig.requests.length > before)))
    throw new Error(`No request:\n${rig.host.terminal.text()}`);
  const ms = rig.requests[before].at - startedAt;
  await rig.rests(30_000);
  return ms;
}

async function submitDirectly(rig, text) {
  const { submitPauseMs, keys } = rig.provider;
  const paste = `\x1b[200~${text}\x1b[201~`;
  if (submitPauseMs === 0) return rig.type(paste + keys.submit);
  rig.type(paste);
  await within(5000, () => rig.host.read().prompt);
  await sleep(submitPauseMs);
  rig.type(keys.submit);
}

test.each(clis)("latency %s", async (cli) => {
  const [ours, bare] = await Promise.all([Rig.start(cli, "agentmux"), Rig.start(cli, "tmux")]);
  const times = { ours: [], bare: [] };
  for (let round = 0; round < rounds; round++) {
    times.ours.push(await timeToRequest(ours, () => ours.host.send(`note ${round}`)));
    times.bare.push(await timeToRequest(bare, () => submitDirectly(bare, `note ${round}`)));
  }
  const [woken, direct] = [median(times.ours), median(times.bare)].map(Math.round);
  console.log(`| ${cli} | ${woken} | ${direct} | ${woken - direct} |  (ms at p50: say, direct, our share)`);
});
