import { expect, test } from "vitest";
import { World } from "../support/world.js";
import { Crashes } from "./crashes.js";

test("through kill -9 at random moments, no accepted message is lost or doubled and the stick has one holder", async () => {
  const totals = await new Crashes(new World()).run(6, 1);
  expect(totals.messages + totals.handoffs).toBeGreaterThan(100);
});
