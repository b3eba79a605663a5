// Imports run one way. The linter rules out cycles between files; this holds the folders apart.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, normalize } from "node:path";
import { expect, test } from "vitest";

/** What each folder may load at run time. Types may come from anywhere, except into the three at the top. */
const mayLoad = {
  panes: [],
  keymaps: [],
  providers: [],
  "src/shared": [],
  "src/checkout": ["src/shared"],
  "src/turns": ["src/shared", "src/checkout"],
  "src/worktrees": ["src/shared", "src/checkout"],
  "src/work": ["src/shared"],
  "src/memory": ["src/shared"],
  "src/plans": [
    ...["src/shared", "src/settings", "src/checkout", "src/worktrees", "src/agents", "src/recovery/secrets.js"],
    ...["src/recovery/leftovers.js", "src/ui/spans.js", "src/ui/specs.js", "panes/layout-presets.js"],
  ],
  "src/workers": ["src/shared", "src/checkout", "src/worktrees", "src/agents", "src/ui/specs.js"],
  "src/room": ["src/shared"],
  "src/data": [
    "src/shared",
    "src/room",
    "src/machines/membership.js",
    "src/checkout",
    "src/recovery/leftovers.js",
    "src/recovery/saved-room.js",
  ],
  "src/settings": ["src/shared", "keymaps", "providers", "panes/layout.js", "panes/layout-presets.js"],
  "src/commands": ["src/shared", "src/plans/library.js", "src/settings", "keymaps", "panes/layout-presets.js"],
  "src/agents": ["src/shared", "src/checkout", "panes", "providers"],
  "src/ui": ["src/shared", "src/commands", "panes", "keymaps"],
  "src/recovery": ["src/shared", "src/ui", "panes/layout-presets.js"],
  "src/upgrade": ["src/shared", "src/settings", "panes/pty.js"],
  "src/demo": ["src/shared", "src/commands", "providers"],
  "src/machines": ["src/shared", "src/room/storage/database.js", "src/network/rights.js", "providers/connection.js"],
  "src/cli": [
    "src/machines/redeem.js",
    "src/data/index.js",
    "src/plans/library.js",
    ...["src/shared", "src/commands", "src/demo", "src/settings", "providers"],
    "src/recovery/saved-room.js",
    // Those parts of agents/ that load no native module.
    ...["installer", "instructions", "occupants", "replay"].map((name) => `src/agents/${name}.js`),
  ],
  "src/network": [
    ...["src/shared", "src/commands", "src/machines/inputs.js", "panes/cells.js"],
    ...["call-rate", "dispatch", "mcp"].map((name) => `src/server/${name}.js`),
  ],
  "src/web": ["src/shared"],
  "src/server": ["src", "panes", "providers", "keymaps"],
};
const mayKnow = { panes: [], keymaps: [], providers: ["panes"] };

const isIn = (path, place) => path === place || path.startsWith(`${place}/`);

function violations(file, source) {
  const own = Object.keys(mayLoad).find((folder) => isIn(file, folder));
  if (!own) return [`${file} is in no known folder`];
  const imports = source.matchAll(/(?:^(?:import|export) (type )?[^;]*?from |\bimport\()"(\.[^"]+)"/gm);
  return [...imports].flatMap(([, isType, specifier]) => {
    const target = normalize(join(dirname(file), specifier));
    const allowed = isType ? (mayKnow[own] ?? ["src", "panes", "providers", "keymaps"]) : mayLoad[own];
    return [own, "package.json", ...allowed].some((place) => isIn(target, place)) ? [] : [`${file} imports ${target}`];
  });
}

test("each folder imports only what lies below it", () => {
  const files = ["src", "panes", "providers", "keymaps"].flatMap((folder) =>
    readdirSync(folder, { recursive: true }).map((name) => join(folder, name)),
  );
  const sources = files.filter((file) => /\.tsx?$/.test(file));
  expect(sources.length).toBeGreaterThan(50);
  expect(sources.flatMap((file) => violations(file, readFileSync(file, "utf8")))).toEqual([]);
});

test("an import against the grain is caught", () => {
  expect(violations("src/room/a.ts", 'import {\n  Ui,\n} from "../ui/ui.js";')).toEqual([
    "src/room/a.ts imports src/ui/ui.js",
  ]);
  expect(violations("panes/a.ts", 'import type { Seat } from "../src/agents/seat.js";')).toHaveLength(1);
  expect(violations("src/cli/a.ts", 'const loaded = await import("../server/server.js");')).toHaveLength(1);
});
