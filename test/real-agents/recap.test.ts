import { expect, test } from "vitest";
import { until } from "../support/until.js";
import { World } from "../support/world.js";
import { newsIn, RealAgent } from "./real-agent.js";

test("Claude Code gets the recap with a prompt that was due anyway: at its start, after /compact and after /clear", async () => {
  const world = new World();
  const agent = await RealAgent.install(world, "claude");
  await world.open(["up", "claude", "--no-console"], { cols: 100, rows: 40 });
  await world.run("note", "set", "db", "we chose SQLite", "--pin");
  const bringsRecap = async (text) => {
    const id = await agent.tell(text);
    const request = await agent.reads(text);
    await agent.receipt(id, "delivered");
    await agent.is("idle");
    return newsIn(request).includes("we chose SQLite");
  };
  const run = async (command) => {
    await agent.type(command);
    await agent.is("draft");
    await world.paneShows("claude", command);
    await agent.type("\r");
  };
  await agent.is("idle");
  expect(await bringsRecap("the first question")).toBe(true);
  expect(await bringsRecap("the second question")).toBe(false);
  await run("/compact");
  await world.paneShows("claude", "Compacted");
  expect(await bringsRecap("the third question")).toBe(true);
  await world.paneShows("claude", /Compacted.*new message.*Done/s);
  await run("/clear");
  await until(async () => !(await agent.screen()).includes("new message"));
  expect(await bringsRecap("the fourth question")).toBe(true);
});
