import { expect, test } from "vitest";
import { crash, expectRefusal } from "../end-to-end/helpers.js";
import { World } from "../support/world.js";

test("a key works over MCP without being listed, and in a shell across a crash", async () => {
  const world = new World();
  await world.run("up", "--detach", "--cmd", world.member("tool"));
  const { client, call } = await world.mcp(await world.variablesOf("tool"));
  expect(JSON.stringify(await client.listTools())).not.toContain("idempotency");
  const answers = await Promise.all([1, 2, 3].map(() => call("say", { text: "once", idempotency_key: "k" })));
  expect(answers.map(({ text }) => JSON.parse(text).id)).toEqual([1, 1, 1]);

  const add = ["task", "add", "--idempotency-key", "k", "Ship it"];
  const task = await world.json(...add);
  await crash(world);
  await world.run("up", "--detach");
  expect(await world.json(...add)).toEqual(task);
  expect((await world.json("tasks")).tasks).toHaveLength(1);
  await expectRefusal(world, add.with(-1, "Another"), 2, "was used for a different call");
});
