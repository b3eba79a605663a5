import { expect, test } from "vitest";
import { Recapper } from "../../src/agents/recapper.js";
import { operator, testRoom } from "../room/test-room.js";

function recapperFor(conversation?) {
  const room = testRoom();
  room.setNote({ member: operator, key: "db", text: "SQLite", pin: true });
  const recapper = new Recapper({ recap: async (member) => room.recap(member) }, room.id.ada, conversation);
  const tells = async (bytesMax = 8000, signal = new AbortController().signal) =>
    (await recapper.before("mail", bytesMax, signal)).includes("SQLite");
  return { recapper, tells };
}

test("a recap waits for an answer that has room for it and arrives, and then is not repeated", async () => {
  const { recapper, tells } = recapperFor();
  expect([await tells(50), await tells(8000, AbortSignal.abort()), await tells(), await tells()]).toEqual([
    false,
    false,
    true,
    false,
  ]);
  recapper.sawPromptReturn();
  expect(await tells()).toBe(true);
  recapper.saw({ type: "stop", answer: "", conversation: "one" });
  recapper.sawPromptReturn();
  expect(await tells()).toBe(false);
});

test("a resumed conversation gets none, until it is compacted or another takes its place", async () => {
  const { recapper, tells } = recapperFor("one");
  const told = [];
  for (const [type, conversation] of [["prompt", "one"], ["compacted", "one"], ["prompt"], ["prompt", "two"]]) {
    recapper.saw({ type, conversation });
    told.push(await tells());
  }
  expect(told).toEqual([false, true, false, true]);
});
