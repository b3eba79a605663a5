import { expect, test } from "vitest";
import { copyKeys } from "../../keymaps/copy-keys.js";
import { hints, nearest } from "../../keymaps/hints.js";
import { parseKeyName } from "../../keymaps/key-names.js";
import { keymaps, repeats } from "../../keymaps/presets.js";

const { prefixed } = keymaps.default;

test("each table spells its keys as the decoder names them", () => {
  const tables = [
    ...Object.values(keymaps).flatMap(({ prefixed, root }) => [prefixed, root]),
    nearest,
    copyKeys.vi,
    copyKeys.emacs,
  ];
  const keys = tables.flatMap(Object.keys);
  expect(keys.map(parseKeyName)).toEqual(keys);
});

test("each hint is for a line that is bound", () => {
  expect(Object.values(prefixed)).toEqual(expect.arrayContaining(hints.map(([, line]) => line)));
});

test("a letter that moves the focus does not repeat, since the next one is typing", () => {
  expect(["Right", "l"].map((key) => repeats(key, "focus --toward right"))).toEqual([true, false]);
});
