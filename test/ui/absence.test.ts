import { expect, onTestFinished, test, vi } from "vitest";
import { Absence } from "../../src/ui/absence.js";

test("the operator is back after a detach or a long silence, and not after a pause", () => {
  vi.useFakeTimers({ now: 0 });
  onTestFinished(() => void vi.useRealTimers());
  const awaySince = [];
  const absence = new Absence((since) => awaySince.push(since / 60_000));
  const at = (minute, step) => {
    vi.setSystemTime(minute * 60_000);
    absence[step]();
  };
  for (const minute of [1, 10, 20, 80, 81]) at(minute, "end");
  at(82, "begin");
  at(83, "end");
  expect(awaySince).toEqual([0, 20, 82]);
});
