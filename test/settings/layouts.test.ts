// Layouts as users write them, the team that they stand for, and saving one into a file.
import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import * as layouts from "../../panes/layout.js";
import { arrangementText, parseArrangement } from "../../src/settings/arrangement.js";
import { saveLayout } from "../../src/settings/save-layout.js";
import { starterText } from "../../src/settings/starter.js";
import { teamOf } from "../../src/settings/team.js";
import { Refusal } from "../../src/shared/refusal.js";
import { Project } from "./project.js";

const area = { x: 0, y: 0, cols: 201, rows: 100 };
const placesOf = (layout) => Object.fromEntries(layouts.arrange(layout, area).tiles);
const teamIn = (project, name) => teamOf(project.config().current, project.checkout, name);

test("| puts panes side by side, / stacks them first, and sizes and brackets do what they say", () => {
  expect(placesOf(parseArrangement("A / b 25% | c 30 %").layout)).toEqual({
    a: { x: 0, y: 0, cols: 140, rows: 75 },
    b: { x: 0, y: 75, cols: 140, rows: 25 },
    c: { x: 141, y: 0, cols: 60, rows: 100 },
  });
  expect(placesOf(parseArrangement("(a|b)80%/c").layout).b).toEqual({ x: 101, y: 0, cols: 100, rows: 80 });
  expect(parseArrangement(" Main_Vertical: a, b")).toEqual({ preset: "main-vertical", panes: ["a", "b"] });
});

test("any arrangement by hand is written so that it reads back with the same places", () => {
  const splits = fc.array(fc.tuple(fc.nat(), fc.constantFrom("left", "right", "up", "down"), fc.nat(30)), {
    maxLength: 8,
  });
  fc.assert(
    fc.property(splits, (steps) => {
      const layout = steps.reduce(
        (sofar, [at, side, cells], count) => {
          const split = layouts.split(sofar, `p${at % (count + 1)}`, `p${count + 1}`, side);
          return layouts.resize(split, area, `p${count + 1}`, side, cells);
        },
        { item: "p0" },
      );
      const read = parseArrangement(arrangementText({ panes: [], layout })).layout ?? { item: "p0" };
      for (const [name, rect] of Object.entries(placesOf(layout)))
        for (const side in rect) expect(Math.abs(placesOf(read)[name][side] - rect[side])).toBeLessThanOrEqual(6);
    }),
    { seed: 1 },
  );
});

test("any other text is refused, and is no bug", () => {
  const text = fc.array(fc.constantFrom(..."ab |/()%:,.0159-é\n")).map((parts) => parts.join(""));
  fc.assert(
    fc.property(text, (line) => {
      try {
        const { layout } = parseArrangement(line);
        expect(JSON.stringify(layout ?? 0)).not.toContain("null");
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
      }
    }),
    { seed: 1, numRuns: 3000 },
  );
  expect(() => parseArrangement(`${"(".repeat(100_000)}a`)).toThrow("too many brackets");
});

test("a layout's names stand for agents, commands and shells", () => {
  const project = new Project(`[agents.Rev]\nprovider = "Codex"\n[commands]\ndev = "npm start"\nlogs = { dir = "log" }
[layouts]\nfirst = "shell"\n[layouts.Default]\nmain = "claude claude-2 rev console"\nside = "dev | logs"`);
  expect(teamIn(project)).toMatchObject({
    agents: ["claude:claude", "claude:claude-2", "codex:rev"],
    others: [
      { kind: "command", name: "dev", command: "npm start", cwd: project.checkout },
      { kind: "shell", name: "logs", cwd: join(project.checkout, "log") },
    ],
    windows: [{ name: "main" }, { name: "side" }],
  });
  expect(teamIn(project, "FIRST").others).toMatchObject([{ kind: "shell", name: "shell" }]);
  expect(() => teamIn(project, "frist")).toThrow("Did you mean first?");
  expect(() => teamIn(project, "constructor")).toThrow("There is no layout");
});

test("with no layout the team is the project's agents and commands, and then the user's default layout", () => {
  const project = new Project('[agents.codex]\n[agents.helper]\nrole = "x"\n[commands]\ndev = "x"');
  project.write('[agents.claude]\nmodel = "m"\n[layouts]\ndefault = "gemini"', project.userFile);
  expect(teamIn(project).windows).toEqual([{ panes: ["codex", "dev", "console"] }]);
  project.writeTrusted("mouse = false");
  expect(teamIn(project).agents).toEqual(["gemini:gemini"]);
  project.write('[agents.claude]\nmodel = "m"', project.userFile);
  expect(teamIn(project)).toBeUndefined();
});

test("the file that init writes is valid, also with every example switched on", () => {
  const text = starterText([
    { name: "claude", provider: "claude" },
    { name: "dev", provider: "codex" },
  ]);
  const project = new Project(text);
  expect(teamIn(project)).toMatchObject({ agents: ["claude:claude", "codex:dev"], others: [] });
  project.writeTrusted(text.replace(/^# (?=\[|[\w-]+ = )/gm, ""));
  expect(teamIn(project).others.map(({ name }) => name)).toEqual(["dev-2", "shell"]);
  expect(teamIn(project, "solo").agents).toEqual(["claude:claude"]);
});

function save(project, name, panes, windows = [{ name: "team", panes: panes.map((pane) => pane.name) }]) {
  const whole = panes.map((pane) => ({
    kind: pane.provider ? "agent" : pane.command ? "command" : "shell",
    cwd: project.checkout,
    ...pane,
  }));
  return saveLayout(project.config(), name, whole, windows);
}

test("saving changes the layout's lines, adds what is new, and leaves every other byte", () => {
  const lines = (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`;
  const opening = `# ours\nnotify_command = """\n[layouts.default]\nteam = "# not this"\n"""\n\n`;
  const project = new Project(
    lines(
      `${opening}[Layouts.Default] # daily\n# first\nteam = 'claude'   # why\nold = "shell" # gone\n\n# servers\n[commands]\ndev   = "a"`,
    ),
  );
  const panes = [
    { name: "claude", provider: "claude" },
    { name: "dev", command: "a" },
    { name: "npm", command: 'npm "x"' },
  ];
  const windows = [
    { name: "team", panes: ["claude", "console"] },
    { name: "7", panes: ["dev", "npm"], preset: "tiled" },
  ];
  expect(save(project, "default", panes, windows)).toMatchObject({ isTrusted: true, notes: [] });
  const saved = lines(
    `${opening}[Layouts.Default] # daily\n# first\nteam = "claude console"   # why\nwindow-7 = "tiled: dev npm"\n# gone\n\n# servers\n[commands]\ndev   = "a"\nnpm = "npm \\"x\\""\n`,
  );
  expect(project.text).toBe(saved);
  save(project, "default", panes, windows);
  expect(project.text).toBe(saved);
  expect(project.config().problem).toBeUndefined();
});

test("a layout of one line stays one while it has one window", () => {
  const project = new Project('[layouts]\nx = "claude" # mine\ny = "codex"\n');
  save(project, "x", [{ name: "shell" }]);
  expect(project.text).toBe('[layouts]\nx = "shell" # mine\ny = "codex"\n');
  save(
    project,
    "x",
    [{ name: "shell" }, { name: "top" }],
    [
      { name: "a", panes: ["shell"] },
      { name: "a", panes: ["top"] },
    ],
  );
  expect(project.config().settings.layouts).toEqual({ x: { a: "shell", "a-2": "top" }, y: "codex" });
  expect(teamIn(project, "x").others).toMatchObject([{ kind: "shell" }, { kind: "shell", name: "top" }]);
});

test("saved agents come back as they ran, and what cannot is named", () => {
  const project = new Project('[agents.rev]\nprovider = "codex"\nmodel = "old"\n[commands]\nnpm = "npm test"\n');
  const { notes } = save(project, "x", [
    { name: "plain", provider: "claude", worktree: true, cwd: join(project.checkout, "api") },
    { name: "claude", provider: "claude", model: "big", args: ["-v"], env: { KEY: "secret" } },
    { name: "rev", provider: "codex", model: "new", role: "critic" },
    { name: "npm", command: "npm start" },
  ]);
  const { agents, commands, layouts } = project.config().settings;
  expect(agents).toEqual({
    rev: { provider: "codex", model: "old", role: "critic" },
    claude: { model: "big", args: ["-v"] },
    plain: { provider: "claude", model: "", args: [], worktree: true, dir: join(project.checkout, "api") },
  });
  expect(commands).toEqual({ npm: "npm test", "npm-pane": "npm start" });
  expect(layouts.x.team).toBe("plain claude rev npm-pane");
  expect(notes).toEqual([
    expect.stringContaining("variables of claude are left out"),
    expect.stringContaining("rev runs with another model"),
    expect.stringContaining("npm is saved as npm-pane"),
  ]);
});

test("saving does not trust what someone else wrote, and writes nothing that it would break or that is outside", () => {
  const project = new Project("mouse = false\n");
  project.write('notify_command = "planted"\n');
  expect(save(project, "x", [{ name: "shell" }]).isTrusted).toBe(false);
  expect(project.text).toContain("[layouts.x]");
  expect(project.config().settings.notify_command).toBeUndefined();

  project.writeTrusted('commands = { a = "a" }\n');
  expect(() => save(project, "x", [{ name: "b", command: "b" }])).toThrow("Nothing was saved");
  expect(project.text).toBe('commands = { a = "a" }\n');

  const linked = new Project();
  symlinkSync(linked.userFile, linked.file);
  expect(() => save(linked, "x", [{ name: "shell" }])).toThrow("links out of the checkout");
  expect(existsSync(linked.userFile)).toBe(false);
  linked.write("mouse = false", linked.userFile);
  expect(() => save(linked, "x", [{ name: "shell" }])).toThrow("links out of the checkout");
  expect(readFileSync(linked.userFile, "utf8")).toBe("mouse = false");
});

test("a misspelt provider's entry is named, and does not silently drop out of the team", () => {
  const project = new Project('[agents.codex]\n[agents.reviewer]\nmodel = "big"\n');
  expect(teamIn(project).agents).toEqual(["codex:codex"]);
  project.writeTrusted('[agents.codex]\n[agents.Cluade]\nmodel = "big"\n');
  expect(() => teamIn(project)).toThrow(/agentmux.toml:2: agents.Cluade: .*did you mean claude\?/);
  project.writeTrusted("[agents.cluade]\n");
  expect(() => teamIn(project)).toThrow(/agentmux.toml:1: agents.cluade: /);
});
