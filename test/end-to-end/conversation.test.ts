import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { attachmentBytesMax } from "../../src/shared/limits.js";
import { World } from "../support/world.js";
import { addStandIn, expectRefusal } from "./helpers.js";

test("members talk in private over MCP, with a file, and the operator's shell sees receipts and no words", async () => {
  const world = new World();
  addStandIn(world);
  await world.run("up", "--detach", "standin:ada", "--cmd", world.member("bob"));
  await world.run("pause");
  const { room } = await world.json("status");
  const [ada, bob] = [await world.mcp(await world.variablesOf("ada")), await world.mcp(await world.variablesOf("bob"))];
  const run = async (member, line) => (await member.call("command", { line })).text;
  world.write("repo/full.bin", Buffer.alloc(attachmentBytesMax, 7));
  world.write("repo/over.bin", Buffer.alloc(attachmentBytesMax + 1));

  expect(await run(bob, "channel create ops --private --with ada")).toBe("Made the private channel #ops.");
  expect(await run(bob, "dm ada --attach full.bin --attach over.bin zebra")).toMatch(/over.bin .* the limit is 5 MB/);
  expect(await run(bob, "dm ada --attach . zebra")).toContain("it is no plain file");
  for (const name of ["room.db", "room.db-shm", "server.lock"]) {
    symlinkSync(join(world.rooms, room, name), join(world.repo, `to-${name}`));
    expect(await run(bob, `dm ada --attach to-${name} zebra`)).toContain("the room has it locked");
  }
  expect(await run(bob, "say --channel ops --attach full.bin @ada zebra?")).toBe("Sent #1 in #ops to ada.");
  const { text: mail } = await ada.call("inbox");
  const [, path] = /channel="ops" private>\n@ada zebra\?\n<attachment>full.bin is at (.*)</.exec(mail);
  expect(mail).toContain("If your read tool refuses an attachment, use your shell.");
  expect(readFileSync(path).equals(Buffer.alloc(attachmentBytesMax, 7))).toBe(true);
  // It names no channel, so it goes where the agent was asked.
  expect(JSON.parse((await ada.call("say", { text: "zebra!" })).text)).toEqual({ id: 2, to: [], channel: "ops" });
  await run(ada, "edit '#2' zebra, yes");
  await run(bob, "react 2 +1");
  await run(ada, "ack 1 --outcome 'zebra sent'");
  expect(await run(bob, "message 2")).toMatch(
    /in #ops \(edited\)\n {2}zebra, yes\n {2}👍 bob\n.*it read:\n {2}zebra!$/s,
  );

  const seen = await Promise.all(
    [["history"], ["search", "zebra"], ["events"], ["replay"], ["channels"], ["deliveries"]].map((args) =>
      world.run(...args),
    ),
  );
  expect(seen.join()).not.toContain("zebra");
  expect(seen.at(-1)).toMatch(/bob → ada \(private\) +acked/);
  await expectRefusal(world, ["thread", "1"], 1, "There is no message 1");
  await bob.call("inbox");
  const waiting = bob.call("inbox", { wait: 110 });
  await run(ada, "edit 2 it's zebra, isn't it");
  expect((await waiting).text).toContain("edited>\nit's zebra, isn't it");
  await world.run("channel", "join", "ops");
  expect(await world.run("thread", "1")).toContain("→ ada acked: zebra sent");
});
