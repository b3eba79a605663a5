import { expect, test } from "vitest";
import { lineWidth } from "../../src/ui/spans.js";
import { boardLines, columnsOf } from "../../src/ui/work/board-columns.js";
import { testRoom } from "../room/test-room.js";
import { prefix } from "../support/outer-terminal.js";
import { until } from "../support/until.js";
import { World } from "../support/world.js";
import { countBells } from "./stage.js";

test("the board, the members and the agenda follow the room and change it by keys", async () => {
  const world = new World();
  const terminal = await world.open(["up", "--cmd", world.member("ada")], { cols: 80, rows: 24 });
  const { call } = await world.mcp(await world.variablesOf("ada"));
  const ada = (line) => call("command", { line });
  /** Presses a key that opens a prompt, and fills that in. */
  const answer = async (key, title, text) => {
    terminal.type(key);
    await terminal.shows(title);
    terminal.type(`${text}\r`);
    await terminal.lacks(title);
  };

  terminal.type(`${prefix}b`);
  await terminal.shows(/To do 0 +│ Doing 0 +│ Done 0/, "No tasks yet");
  await answer("n", "New task", "Fix ada's --flag");
  await terminal.shows("To do 1", "T1 Fix ada's --flag");
  await ada("task claim T1");
  await ada("task propose Rewrite it");
  await terminal.shows(/Proposed 1 +│ To do 0 +│ Doing 1/, "›T1 ada");
  terminal.type("h");
  await terminal.shows("›T2");
  terminal.type("+");
  await terminal.shows("›T2 +1 -0");
  terminal.type("y");
  await terminal.shows("To do 1", "todo · no owner");
  terminal.type("l");
  await terminal.shows("›T1");
  await answer("d", "What came of T1?", "it works");
  await terminal.shows("Done 1", /Result +it works/);
  terminal.type("q");
  await terminal.lacks("Board main");

  terminal.type(`${prefix}M`);
  await terminal.shows("› operator");
  terminal.type("j");
  await terminal.shows("› ada");
  await answer("t", "Tags of ada", "db web");
  await terminal.shows(/Tags +@db @web/);
  await answer("t", "Tags of ada", "\x15web");
  await terminal.shows(/Tags +@web/);
  terminal.type("q");
  await terminal.lacks("Members");

  await ada("capability add lint Lints a file");
  terminal.type(`${prefix}:agenda\r`);
  await terminal.shows("lint by ada: Lints a file");
  await answer("n", "Remind: [@name]", "@ada every 2h stretch");
  await terminal.shows(/› R1 .*\(every 2h\) ada: stretch/);
  terminal.type("x");
  await terminal.shows("› lint");
  const bells = countBells(terminal);
  await answer("n", "Remind: [@name]", "in 1s tea");
  await until(() => bells.count > 0);
});

test.each([26, 76, 196])("at %i columns, each task of a long board can be brought into view", (cols) => {
  const room = testRoom();
  for (let count = 0; count < 30; count++) {
    const needs = count % 5 === 4 ? ["T1"] : [];
    room.addTask({ actor: 1, title: "写文档 and words ".repeat(1 + count), needs, isProposal: count % 7 === 6 });
  }
  const { tasks } = room.boardOverview({ closedMax: 10 });
  for (const task of tasks) {
    const lines = boardLines(columnsOf(tasks, {}), task, { cols, rows: 14 }, { names: [] });
    expect(lines.filter((line) => lineWidth(line) > cols)).toEqual([]);
    expect(lines.flat().map(({ text }) => text)).toContain(`›T${task.id} `);
  }
});
