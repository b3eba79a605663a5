import { expect, test } from "vitest";
import { holdFor } from "../../src/agents/holds.js";
import { waitOf } from "../../src/plans/steps/seats.js";

function waitWith(heldIn, state, brake = null) {
  const hold = holdFor({ verdict: { state: heldIn, wakeable: false }, outlook: { brake } });
  return waitOf({ name: "ann", state, agent: { waker: { hold } } })?.text;
}

test("the operator is called for what keeps a prompt from an agent, and not for what has just ended", () => {
  expect(waitWith("draft", "draft")).toBe("ann has a draft");
  expect(waitWith("working", "idle", "paused")).toBe("ann is paused");
  for (const over of ["working", "starting", "draft"]) expect(waitWith(over, "idle")).toBeUndefined();
});
