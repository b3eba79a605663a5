import { expect, onTestFinished, test, vi } from "vitest";
import { ToolCalls } from "../../src/turns/tool-calls.js";

// One mark for the time after each edge: # inside a call, and . outside.
test.each([
  ["began ended began all-ended", "#.#."],
  ["began began ended ended ended", "###.."],
  ["began asked typed typed went-on ended", "#.###."],
  ["began asked all-ended went-on typed", "#...."],
  ["began asked went-on ended", "###."],
  ["began asked ended", "##."],
  ["began began asked ended ended", "####."],
  ["began ended asked typed began ended", "#...#."],
])("%s", (edges, marks) => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const calls = new ToolCalls();
  const times = edges.split(" ").map((edge) => {
    calls.note(1, edge);
    vi.advanceTimersByTime(1000);
    return Date.now() - 500;
  });
  expect(times.map((time) => (calls.isOutside(1, time) ? "." : "#")).join("")).toBe(marks);
});
