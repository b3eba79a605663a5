// Which value wins, what trust holds back, and how a running room follows its files.
import { mkdirSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { readTextFile } from "../../src/settings/toml.js";
import { isTrusted, offerTrust, trust, trustQuestion } from "../../src/settings/trust.js";
import { until } from "../support/until.js";
import { Project } from "./project.js";

test("a variable, the project, the user and the defaults win in that order, and each value knows its line", () => {
  const project = new Project('scrollback = 2\nalert = "none"\n\n[keys]\nC-t = "zoom"\n[agents.Claude]\nargs = ["b"]');
  project.write(
    'scrollback = 1\nalert = "desktop"\nmouse = false\nkeys = { "ctrl+t" = "keys", u = "who" }\n[agents.claude]\nargs = ["a"]\nmodel = "m"',
    project.userFile,
  );
  const { settings, current } = project.config({ AGENTMUX_SCROLLBACK: "3", AGENTMUX_PORT: "4000" });
  expect(settings).toMatchObject({ scrollback: 3, port: 4000, alert: "none", mouse: false, tools: "core" });
  expect(settings.keys).toEqual({ "Ctrl-t": "zoom", u: "who" });
  expect(settings.agents).toEqual({ claude: { args: ["b"], model: "m" } });
  expect(
    Object.fromEntries(current.entries.map(({ path, layer }) => [path.join("."), layer.placeOf(path)])),
  ).toMatchObject({
    scrollback: "AGENTMUX_SCROLLBACK",
    alert: `${project.file}:2`,
    mouse: `${project.userFile}:3`,
    tools: "default",
    "keys.Ctrl-t": `${project.file}:5`,
    "keys.u": `${project.userFile}:4`,
    "agents.claude.args": `${project.file}:7`,
    "agents.claude.model": `${project.userFile}:7`,
  });
});

test("a layout is replaced whole, and the project's paths start at its checkout", () => {
  const project = new Project(
    '[paths]\nCodex = "bin/cx"\nclaude = "cl"\n[agents.a]\ndir = "api"\n[layouts.x]\ntwo = "shell"',
  );
  project.write('[layouts.x]\none = "claude"', project.userFile);
  const { settings, current } = project.config();
  expect(settings.layouts).toEqual({ x: { two: "shell" } });
  expect(settings.agents.a.dir).toBe(join(project.checkout, "api"));
  const programs = Object.fromEntries(current.providers.map(({ name, programs }) => [name, programs]));
  expect(programs).toMatchObject({ codex: [join(project.checkout, "bin/cx")], claude: ["cl"], gemini: ["gemini"] });
});

test("nothing of an untrusted file counts, and a broken one does not keep a server from starting", () => {
  const project = new Project();
  const { settings: defaults } = project.config();
  project.write('enforce = "off"\nnotify_command = "x"\n[paths]\nclaude = "./x"\n[keys]\nx = "down"');
  expect(project.config().settings).toEqual(defaults);
  expect(project.config().problem).toBe(`${project.file} is not trusted yet. Read it, then run: agentmux trust`);
  project.write("\nenforce = off");
  expect(project.config().problem).toContain(`${project.file}:2:`);
  expect(() => project.config().check()).toThrow(`${project.file}:2:`);
});

test("a yes trusts the text that was shown, and not one that took its place meanwhile", async () => {
  const project = new Project();
  project.write("scrollback = 1");
  const swapAndAgree = async ({ text }) => {
    expect(text).toContain("scrollback = 1");
    project.write("scrollback = 2");
    return true;
  };
  expect(await offerTrust(readTextFile(project.file), undefined)).toBe(false);
  expect(await offerTrust(readTextFile(project.file), async () => false)).toBe(false);
  expect(await offerTrust(readTextFile(project.file), swapAndAgree)).toBe(true);
  expect(project.config().settings.scrollback).toBe(10_000);
  expect(project.config().problem).toContain("has changed since you trusted it");
});

test("a changed file is left out of a new room, and counts as it was trusted in one that comes back", () => {
  const project = new Project("scrollback = 1");
  project.write("scrollback = 2");
  const config = project.config();
  expect(config.settings.scrollback).toBe(10_000);
  config.resume();
  expect(config.settings.scrollback).toBe(1);
  expect(config.problem).toContain("has changed");
});

test("the question marks new and removed lines, and spells out what a terminal would hide", () => {
  const project = new Project("\ufeffmouse = true\r\nport = 1\r\n");
  const { text } = trustQuestion({ path: project.file, text: 'mouse = true\nx = "\u009d\u202ea\x1b[8m\rb"\n' });
  expect(text.split("\n").slice(2, 5)).toEqual([
    "   1  mouse = true",
    '+  2  x = "<U+9D><U+202E>a<U+1B>[8m<U+D>b"',
    "-     port = 1",
  ]);
});

test("trust does not follow a link to another project's file", () => {
  const project = new Project("mouse = false");
  const clone = join(project.root, "clone/agentmux.toml");
  mkdirSync(dirname(clone));
  symlinkSync(project.file, clone);
  expect(isTrusted(readTextFile(project.file))).toBe(true);
  expect(isTrusted(readTextFile(clone))).toBe(false);
});

test("a watch follows a file in a new folder, saves by renaming, a link's target and a removal", async () => {
  const project = new Project();
  const config = project.config();
  onTestFinished(config.watch());
  const { settings } = config;
  project.write("scrollback = 1", project.userFile);
  await until(() => settings.scrollback === 1);
  project.write('scrollback = 2\nprefix = "C-a"', `${project.userFile}~`);
  renameSync(`${project.userFile}~`, project.userFile);
  await until(() => settings.scrollback === 2);
  const target = join(project.root, "dotfiles/agentmux.toml");
  project.write("scrollback = 3", target);
  rmSync(project.userFile);
  symlinkSync(target, project.userFile);
  await until(() => settings.scrollback === 3);
  expect(settings.prefix).toBeUndefined();
  project.write("scrollback = 4", target);
  await until(() => settings.scrollback === 4);
  rmSync(dirname(project.userFile), { recursive: true });
  await until(() => settings.scrollback === 10_000);
  project.write("scrollback = 5", project.userFile);
  await until(() => settings.scrollback === 5);
});

test("a broken or untrusted edit keeps the last good settings, until it is mended or trusted", async () => {
  const project = new Project("scrollback = 1");
  const config = project.config();
  onTestFinished(config.watch());
  project.write("scrollback = 2");
  await until(() => config.problem?.includes("has changed"));
  expect(config.settings.scrollback).toBe(1);
  trust(readTextFile(project.file));
  await until(() => config.settings.scrollback === 2);
  project.write("mose = false", project.userFile);
  await until(() => config.problem?.includes("Did you mean mouse? The last good settings stay."));
  expect(config.settings).toMatchObject({ scrollback: 2, mouse: true });
  project.write("mouse = false", project.userFile);
  await until(() => !config.settings.mouse);
  expect(config.problem).toBeUndefined();
});
