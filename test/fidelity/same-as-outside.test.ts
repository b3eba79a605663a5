import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { until } from "../support/until.js";
import { projectRoot, World } from "../support/world.js";
import { SideBySide } from "./side-by-side.js";

const source = Array.from(
  { length: 300 },
  (_, n) => `const line${n} = "한글 ${"é".repeat(n % 7)}"; // note\t${n}`,
).join("\n");

test("bash edits, recalls, wraps and interrupts as it does outside", async () => {
  const both = await SideBySide.open(new World(), "PS1='\\[\\e[1;32m\\]ready\\[\\e[0m\\]> ' bash --norc --noprofile");
  await both.agree("ready>");
  both.type(String.raw`printf '\e[3;4;38;2;1;2;3;48;5;200mstyled\e[0m \e[2mdim\e[0m 日本語 %s\n' 🙂`);
  both.type("\r");
  await both.agree("styled dim 日本語 🙂");
  both.type(`echo ${"wrapped ".repeat(20)}\x01\x1b[C\x1b[C\x1b[C\x1b[C 가나다`);
  await both.agree("echo 가나다 wrapped");
  both.type("\x05\x15seq 100\r");
  await both.agree(/^100\nready>/m);
  both.type("\x12styled");
  await both.agree("reverse-i-search");
  both.type("\x07\x1b[200~echo one\necho two\x1b[201~");
  await both.agree("echo two");
  both.type("\r");
  await both.agree(/^two\nready>/m);
  both.type("sh -c 'echo asleep; exec sleep 600'\r");
  await both.agree(/^asleep/m);
  both.type("\x03");
  await both.agree(/\^C\nready>/);
});

test("vim colours, scrolls, splits, pastes and follows a resize as it does outside", async () => {
  const world = new World();
  world.write("repo/code.js", source);
  const both = await SideBySide.open(
    world,
    "vim -n -i NONE -N -u NONE -c 'syntax on | set number hlsearch background=dark' code.js",
  );
  await both.agree("line28");
  both.type("\x06\x05\x05\x05\x19/line150\r");
  await both.agree("line150");
  both.type(":vsplit\r:set cursorline\rVjj");
  await both.agree("VISUAL LINE");
  both.type("do\x1b[200~  pasted\n    as it is\x1b[201~");
  await both.agree("as it is");
  both.resize(80, 20);
  both.type(" 終わり");
  await both.agree("as it is 終わり");
});

test("less pages, searches and scrolls back as it does outside", async () => {
  const world = new World();
  world.write("repo/text", source.replaceAll("const", "\x1b[1;35mconst\x1b[0m"));
  const both = await SideBySide.open(world, "LESSHISTFILE=- less -R text");
  await both.agree("line28");
  both.type("  /line20[0-3]\r");
  await both.agree("line203");
  both.type("kkkkk");
  await both.agree("line195");
  both.type("G");
  await both.agree("(END)");
});

test("a program gets the same bytes for every control key, Alt, function keys, text, a paste and focus", async () => {
  const world = new World();
  // Each run logs to a file named after its terminal.
  const logger = String.raw`stty raw -echo; printf '\033[?2004h\033[?1004hlogging'; exec cat > "$HOME/keys-$TERM_PROGRAM"`;
  const both = await SideBySide.open(world, logger);
  await both.shows("logging");
  const prefix = 0x1c;
  const controls = Array.from({ length: 128 }, (_, code) => code).filter((code) => code !== prefix && code !== 0x1b);
  const keys = [
    ...controls.map((code) => String.fromCharCode(code)),
    ...["a", "Z", ".", "\r", "\x7f", "\x02", "é"].map((key) => `\x1b${key}`),
    ...["A", "1;5D", "1;2H", "F", "Z", "3~", "5;3~", "15~", "24;6~", "O", "I"].map((rest) => `\x1b[${rest}`),
    ...["\x1bOP", "한", "👩‍👩‍👧", `\x1b[200~two\rlines \x1c${"x".repeat(100_000)}\x1b[201~`, "end"],
  ];
  for (const key of keys) both.type(key);
  await until(() => ["keys-", "keys-agentmux"].every((log) => world.read(`home/${log}`).endsWith("end")));
  expect(world.read("home/keys-")).toBe(keys.join(""));
  expect(world.read("home/keys-agentmux")).toBe(keys.join(""));
});

const recordings = [
  "claude/permission",
  "codex/streaming-tool",
  "gemini/tool-running",
  "opencode/permission-shell",
  "grok/permission-question",
];

test.each(recordings)("what the real CLI drew in %s gives the same cells at each marker", async (name) => {
  const world = new World();
  const lines = readFileSync(join(projectRoot, `test/screens/${name}.cast`), "utf8")
    .trim()
    .split("\n");
  const [{ width, height }, ...events] = lines.map((line) => JSON.parse(line));
  const scenes = [""];
  for (const [, kind, data] of events) {
    if (kind === "o") scenes[scenes.length - 1] += data;
    if (kind === "m") scenes.push("");
  }
  scenes.pop();
  for (const [index, scene] of scenes.entries()) world.write(`repo/scene${index}`, `${scene}\x1b]2;scene ${index}\x07`);
  const play = scenes.map((_, index) => `cat scene${index}; read -r line`).join("; ");
  const both = await SideBySide.open(world, `stty -echo -opost; ${play}; cat`, { cols: width, rows: height });
  for (const index of scenes.keys()) {
    await until(
      () => [both.outside, both.inside].every(({ output }) => output.includes(`]2;scene ${index}`)),
      () => `scene ${index}:\n${both.outside.text()}\n${both.inside.text()}`,
    );
    await both.agree();
    both.type("\n");
  }
  expect(scenes.length).toBeGreaterThan(1);
});
