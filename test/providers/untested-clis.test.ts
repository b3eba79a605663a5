// These screens are written from published descriptions, not recorded.
import { expect, test } from "vitest";
import { judge } from "../../providers/verdict.js";
import { dim, providerNamed, rule, screenOf } from "./screens.js";

test.each([
  ["cursor", "idle", [`  → ${dim("Add a follow-up")}`, "", "  Auto", "  ~/demo"]],
  ["cursor", "draft", ["  → Add a follow-up", "", "  Auto"]],
  ["cursor", "draft", ["  →", "", "  Auto"]],
  ["cursor", "working", [`  → ${dim("Add a follow-up")}      ctrl+c to stop`, "  Auto"]],
  ["cursor", "working", [" ⠠⠛ Working", "", `  → ${dim("Add a follow-up")}`, "  Auto"]],
  ["cursor", "blocked", ["  Run this command?", "  → Run (once) (y)", "    Skip (esc or n)"]],
  ["cursor", "unknown", [`  → ${dim("Add a follow-up")}`, "  Pick", "  a", "  b", "  c", "  d"]],
  ["antigravity", "idle", [rule, ">", rule, "? for shortcuts"]],
  ["antigravity", "draft", [rule, "> fix it", rule, "? for shortcuts"]],
  ["antigravity", "working", [rule, ">", rule, "esc to cancel"]],
  ["antigravity", "blocked", [rule, "Run this command?", "> 1. Yes", "  ↑/↓ Navigate · tab Amend"]],
  ["antigravity", "unknown", [rule, ">", rule, "Something new"]],
  ["antigravity", "unknown", [" [1] Good  [2] Fine  [0] Skip", "", "? for shortcuts"]],
])("%s is %s at %j", (name, state, rows) => {
  expect(judge(providerNamed(name), screenOf(rows), { hasStarted: true })).toMatchObject({
    state,
    wakeable: state === "idle",
  });
});
