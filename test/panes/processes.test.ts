import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { groupWatch, statOf, trySignal } from "../../panes/processes.js";
import { until } from "../support/until.js";

test.runIf(process.platform === "linux")("a group has ended even if nobody collects its last process", async () => {
  const parent = spawn("sh", ["-c", "setsid sh -c 'echo $$; exec sleep 600' & exec cat"]);
  onTestFinished(() => void parent.kill());
  const group = Number(await once(parent.stdout, "data"));
  const isAlive = groupWatch(group);
  expect(isAlive()).toBe(true);
  // The shell would collect it, and cat does not.
  parent.stdin.write("\n");
  await once(parent.stdout, "data");
  process.kill(group);
  await until(() => statOf(group).hasEnded);
  expect([trySignal(-group, 0), isAlive()]).toEqual([true, false]);
});

test("a group lives on in a process that was started after the last look", async () => {
  const leader = spawn("sh", ["-c", "echo; read line; sleep 600 &"], { detached: true });
  onTestFinished(() => void trySignal(-leader.pid, "SIGKILL"));
  await once(leader.stdout, "data");
  const isAlive = groupWatch(leader.pid);
  expect(isAlive()).toBe(true);
  leader.stdin.write("\n");
  await once(leader, "exit");
  expect(isAlive()).toBe(true);
});
