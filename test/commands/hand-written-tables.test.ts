// The reference tables that are written by hand say what the code does.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { copyKeys } from "../../keymaps/copy-keys.js";
import { keymaps } from "../../keymaps/presets.js";
import { sizeMax } from "../../panes/geometry.js";
import { unreadInputBytesMax } from "../../panes/pty.js";
import { builtInProviders } from "../../providers/index.js";
import { commands } from "../../src/commands/table.js";
import { pathOf, routedCommands } from "../../src/network/command-routes.js";
import { openApi } from "../../src/network/openapi.js";
import { settingsSchema } from "../../src/settings/schema.js";
import * as sharedLimits from "../../src/shared/limits.js";

const limits = { ...sharedLimits, sizeMax, unreadInputBytesMax };

/** The cells of each table row in a page, or in one section of it. Header rows are left out. */
function rowsOf(page, heading = "") {
  const sections = readFileSync(`docs/${page}`, "utf8").split(/^## /m);
  const text = sections.filter((section) => section.startsWith(heading)).join("");
  return [...text.matchAll(/^\|(?! ?-)(.*)\|$(?!\n\| ?-)/gm)].map(([, row]) => row.split(/(?<!\\)\|/));
}

const codeIn = (cell) => [...cell.matchAll(/`([^`]+)`/g)].map(([, code]) => code);

function figuresIn(text, name) {
  const units = /Ms([A-Z]|$)/.test(name)
    ? { ms: 1, s: 1000, seconds: 1000, minutes: 60_000 }
    : { KB: 1 << 10, MB: 1 << 20 };
  return [...text.matchAll(/(\d[\d,]*)(?: (\w+))?/g)].map(
    ([, digits, unit]) => Number(digits.replaceAll(",", "")) * (units[unit] ?? 1),
  );
}

test("limits.md has each constant of limits.ts at the end of a row, and its value in that row", () => {
  const rows = rowsOf("limits.md").map((cells) => cells.join("|"));
  const named = rows.flatMap((row) => (/<!-- (.*) -->/.exec(row)?.[1].split(" ") ?? []).map((name) => ({ name, row })));
  expect([...new Set(named.map(({ name }) => name))].sort()).toEqual(Object.keys(limits).sort());
  const values = new Map(Object.entries(limits));
  for (const { name, row } of named) {
    const value = values.get(name);
    for (const figure of typeof value === "object" ? Object.values(value) : [value])
      expect(figuresIn(row, name), row).toContain(figure);
  }
});

test("limits.md gives the default of each setting that it names", () => {
  const named = rowsOf("limits.md").flatMap(([, limit]) =>
    codeIn(limit).flatMap((key) => (key in settingsSchema.shape ? { key, limit } : [])),
  );
  expect(named.length).toBeGreaterThan(0);
  for (const { key, limit } of named)
    expect(figuresIn(limit, key)).toContain(settingsSchema.shape[key].parse(undefined));
});

/** Spells out `0`…`9`, and arrows with or without a modifier. */
function keysIn(cell) {
  const range = (_, modifier, from, to) =>
    [..."0123456789".slice(Number(from), Number(to) + 1)].map((digit) => `\`${modifier}${digit}\``).join();
  const arrows = (_, modifier = "") => ["Left", "Right", "Up", "Down"].map((side) => `\`${modifier}${side}\``).join();
  return codeIn(cell.replace(/`([\w-]*)(\d)`…`\1(\d)`/g, range).replace(/(?:`(\w+-)`)?arrows?/g, arrows));
}

test("keys.md lists each key after the prefix, beside its command", () => {
  const { prefixed } = keymaps.default;
  const listed = rowsOf("keys.md", "After the prefix").flatMap(([keys, , names]) =>
    keysIn(keys).map((key) => ({ key, names: codeIn(names) })),
  );
  expect(listed.map(({ key }) => key).sort()).toEqual(Object.keys(prefixed).sort());
  expect(listed.filter(({ key, names }) => !names.some((name) => prefixed[key].includes(name)))).toEqual([]);
});

test("keys.md gives each key of copy mode in the row of what it does", () => {
  const actionsOfRows = [
    /^(cursor|next|previous|jump)-|^(start|end)-of-line|indentation/,
    /page|^history/,
    /^search/,
    /^(begin-selection|select-line|rectangle)/,
    /^copy/,
    /^send/,
    /^cancel|^clear-selection/,
  ];
  // In `Ctrl-b f u`, the modifier goes with each letter.
  const spelt = (code) => code.split(" ").map((key, index) => (index ? (/^\w+-/.exec(code)?.[0] ?? "") : "") + key);
  const keysOf = (cell) => [...codeIn(cell).flatMap(spelt), ...(cell.match(/Enter|Esc/g) ?? [])];
  const rows = rowsOf("keys.md", "Copy mode");
  expect(rows).toHaveLength(actionsOfRows.length);
  for (const [index, [, vi, emacs]] of rows.entries()) {
    for (const key of keysOf(vi)) expect(copyKeys.vi[key], `vi ${key}`).toMatch(actionsOfRows[index]);
    for (const key of keysOf(emacs)) expect(copyKeys.emacs[key], `emacs ${key}`).toMatch(actionsOfRows[index]);
  }
});

test("api.md lists each route that is no command", () => {
  const ofCommands = routedCommands().map(pathOf);
  const described = Object.entries(openApi("").paths)
    .filter(([path]) => !ofCommands.includes(path))
    .flatMap(([path, methods]) => Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`));
  const undescribed = ["GET /skill.md", "POST /link/…", "POST /mcp"];
  const plain = (route) => route.replace(/\/(\{\w+\}|[A-Z]+)/g, "/*");
  const listed = rowsOf("api.md", "Other routes").flatMap(([routes]) => codeIn(routes));
  expect(listed.map(plain).sort()).toEqual([...described, ...undescribed].map(plain).sort());
});

test("mcp.md lists each tool that every agent has, with its fields", () => {
  const listed = rowsOf("mcp.md", "Tools").map(([tool, fields]) => [
    codeIn(tool)[0],
    codeIn(fields.replaceAll("?", "")).sort(),
  ]);
  const tools = commands.filter(({ tool, isToolFor }) => tool && !isToolFor);
  expect(Object.fromEntries(listed)).toEqual(
    Object.fromEntries(tools.map(({ name, tool }) => [name.replace(" ", "_"), tool.toSorted()])),
  );
});

test("providers.md names the version that each provider was tested with", () => {
  const rows = rowsOf("providers.md", "# Providers").map((cells) => [codeIn(cells[0])[0], cells[2].trim()]);
  expect(rows).toEqual(builtInProviders.map(({ name, testedVersion }) => [name, testedVersion ?? "**never run**"]));
});
