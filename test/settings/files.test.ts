import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { Config } from "../../src/settings/config.js";

const folder = mkdtempSync(join(tmpdir(), "agentmux-settings-"));
afterAll(() => rmSync(folder, { recursive: true }));

function load(toml, env = {}) {
  writeFileSync(join(folder, "config.toml"), toml);
  return new Config(folder, env, join(folder, "config.toml")).settings;
}

test("variables come before the file, and the file before the defaults", () => {
  const env = { AGENTMUX_SCROLLBACK: "0500", AGENTMUX_MOUSE: "0", AGENTMUX_NOTIFY_COMMAND: "true", AGENTMUX_ALERT: "" };
  expect(load('scrollback = 7\nalert = "none"', env)).toMatchObject({
    ...{ scrollback: 500, mouse: false, notify_command: "true" },
    ...{ alert: "none", tools: "core" },
  });
});

test("a file from Windows, with other capitals and dashes, means the same", () => {
  expect(load('\ufeffBrake-Chain = 9\r\nalert = "Desktop"\r\n')).toEqual(load('brake_chain = 9\nalert = "desktop"'));
});

test.each([
  ["# scrolback\nmouse = true\nscrolback = 5", /config\.toml:3: scrolback: .* Did you mean scrollback\?$/],
  ['scrollback = "5000"', "scrollback: it must be a whole number. Leave the quotes out."],
  ['mouse = "false"', "mouse: it must be true or false. Leave the quotes out."],
  ['mouse = "yes"', "config.toml:1: mouse: it must be true or false."],
  ['\nalert = "loud"', /:2: alert: it cannot be "loud". Choose from bell, desktop, none/],
  ["scrollback = 1_000_000", /:1: scrollback: .*200000/],
  ['prefix = "Hyper-hyper"', /:1: prefix: .*is no key/],
  ['[root_keys]\nF1 = "zoom"\n[keys]\nz = "zoom"\nnope = "zoom"', /:5: keys\.nope: .*is no key/],
  ["mouse = true\nalert = none", /config\.toml:2: .*Correct that line/],
  ['[agents.a]\nmodel = "x"\n[agents.b]\nmodle = "x"', /:4: agents\.b\.modle: .*Did you mean model\?/],
  ['[agents.claude]\nargs = "--verbose"', ':2: agents.claude.args: it must be a list, such as ["a", "b"].'],
  ["[agents.claude]\nmouse = false", /:2: .*Move it above the first \[table\]/],
  ['[providers.x]\ncomand = "x"', /:2: providers\.x\.comand: .*Did you mean command\?/],
  ['[providers.x]\ntitle = "X"', ":1: providers.x.command: it is missing, and must be text in quotes."],
  ['[providers.x]\ncommand = "x"\nidle = "("', /:3: providers\.x\.idle: Invalid regular expression/],
  ['[providers.x]\ncommand = "x"\n[providers.x.hooks]\ncary_mail = true', /:4: .*Did you mean carry_mail\?/],
  ['[providers.claude]\ncommand = "x"', /:1: providers\.claude: that provider is built in/],
  ['[keys]\nC-b = "zoom"\n"ctrl+b" = "keys"', ':3: keys.ctrl+b: it is set already, as "C-b".'],
  [
    `notify_command = """\nmouse = 1 ]\\""" \n"""\nworktree_copy = [ # ]\n'"',\n]\nMouse = 1`,
    ":7: Mouse: it must be true",
  ],
  ['[agents.a]\nprovider = "cluade"', ':2: agents.a.provider: there is no provider "cluade". Did you mean claude?'],
  ['[paths]\ncodx = "x"', /:2: paths.codx: .*Did you mean codex/],
  ["[agents.a]\nworktree = 1", ":2: agents.a.worktree: it must be true or false, or text in quotes."],
  ['[commands]\ndev = { rnu = "x" }', /:2: commands.dev.rnu: .*Did you mean run/],
  ['\n[agents."code review"]\nprovider = "codex"', /:2: agents.code review: .*cannot be a name/],
  ['[agents.operator]\nprovider = "codex"', /:1: agents.operator: .*reserved/],
  ['[commands]\nconsole = "x"', /:2: commands.console: .*reserved/],
  ['[layouts.a]\nx = "shell"\ny = "codx | console"', /:3: layouts.a.y: .*Did you mean codex/],
  ['[layouts.a]\nx = "shell"\ny = "shell"', /:3: layouts.a.y: shell is in this layout twice/],
  ['[layouts.a]\nx = "(claude | codex"', ":2: layouts.a.x: | or / or ) must come at the end"],
  ['[layouts]\na = "claude 60% | codex 60%"', /:2: layouts.a: the sizes/],
  ['[layouts]\na = "tield: claude"', /:2: layouts.a: .*Did you mean tiled/],
  ['[layouts.a]\nx = "shell"\nmouse = false', /:3: layouts.a.mouse: .*Move it above the first/],
  ["mouse =\u00a0true", /:1: .*in "mouse =<U\+A0>true"/],
  [Buffer.from("\ufeffmouse = true", "utf16le"), "config.toml is not UTF-8"],
])("%j is refused with its place and the way out", (toml, message) => {
  expect(() => load(toml)).toThrow(message);
});

test("a bad variable is named, and so is a file that cannot be read", () => {
  expect(() => load("mouse = true", { AGENTMUX_MOUSE: "maybe" })).toThrow(/^AGENTMUX_MOUSE: it must be true or false/);
  expect(() => load("#".repeat(300_000))).toThrow("at most 256 KB");
  mkdirSync(join(folder, "folder.toml"));
  expect(() => new Config(folder, {}, join(folder, "folder.toml"))).toThrow(
    /Cannot read .*folder\.toml: it must be a plain file/,
  );
});
