import { expect, test } from "vitest";
import { simulate } from "./stick-simulation.js";

test("no history has two holders, starves a waiter or loses a handoff", () => {
  const endings = ["passed", "released", "idle", "lapsed", "declined", "taken", "exited", "broken"];
  const paths = [...endings, "edits", "edits refused", "refused", "starving refused"];
  expect(Object.keys(simulate(500)).toSorted()).toEqual(paths.toSorted());
});
