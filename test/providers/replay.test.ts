import { expect, test } from "vitest";
import { replayRecording } from "../../src/agents/replay.js";
import { Refusal } from "../../src/shared/refusal.js";
import { caret, providerNamed, rule } from "./screens.js";

const header = '{"version":2,"width":20,"height":5}';
const replay = (text: string) => replayRecording(providerNamed("claude"), text).markers;

test("each marker is judged from the output before it, at the size of that moment", () => {
  const events = [
    [0, "m", "blank"],
    [1, "r", "60x5"],
    [2, "o", `${rule}\r\n❯ ${caret}\r\n${rule}\x1b8`],
    [2, "m", "prompt"],
    [2, "o", "\x1b[2Jsomething else"],
    [3, "m", "other"],
  ];
  const text = `\uFEFF${[header, ...events.map((event) => JSON.stringify(event))].join("\r\n")}\r\n\r\n`;
  expect(replay(text)).toMatchObject([
    { time: 0, label: "blank", state: "starting", wakeable: false },
    { time: 2, label: "prompt", state: "idle", wakeable: true, evidence: "an empty prompt" },
    { time: 3, label: "other", state: "unknown", wakeable: false },
  ]);
});

test.each([
  ["", 1],
  ['{"version":3,"term":{"cols":80,"rows":24}}', 1],
  ['{"version":2,"width":1e9,"height":24}', 1],
  [`${header}\n[0,"o","a"]\n\n[1,"o"`, 4],
  [`${header}\n[0,"o",7]`, 2],
  [`${header}\n[0,"r","wide"]`, 2],
])("%j is refused at line %i", (text, line) => {
  expect(() => replay(text)).toThrow(Refusal);
  expect(() => replay(text)).toThrow(`line ${line} `);
});
