import { expect, test } from "vitest";
import { prefix } from "../support/outer-terminal.js";
import { until } from "../support/until.js";
import { World } from "../support/world.js";
import { copiedBy, focusIsOn, mouse, Puppet, placeOf } from "./stage.js";

const numbered = (from, to) => Array.from({ length: to - from }, (_, index) => `line ${from + index} ends\n`).join("");

test("copy mode searches and copies with vi keys, stays put under output, pastes, and sends a selection to a member", async () => {
  const world = new World();
  const log = new Puppet(world, "log");
  const terminal = await world.open(["up", "--cmd", "log", "--cmd", world.member("peer")]);
  await log.print(numbered(0, 200));
  await terminal.shows("line 199");
  terminal.type(`\x1b1${prefix}[?absent\r`);
  await terminal.shows("Not found: absent");
  terminal.type("?line 42 \r");
  await terminal.shows("line 42 ends", /copy \d+\/\d+/, "y copy");
  const view = terminal
    .lines()
    .slice(0, 10)
    .map((line) => line.slice(0, 40));
  await log.print(numbered(200, 300));
  await world.paneShows("log", "line 299");
  await world.run("type", "peer", "drawn since");
  await terminal.shows("drawn since");
  expect(
    terminal
      .lines()
      .slice(0, 10)
      .map((line) => line.slice(0, 40)),
  ).toEqual(view);

  expect(await copiedBy(terminal, "wvj$y")).toBe("42 ends\nline 43 ends");
  await terminal.shows("line 299", "Copied 20 characters");
  terminal.type(`${prefix}]`);
  await log.gets("42 ends\rline 43 ends");

  terminal.type(`${prefix}[kVk@`);
  await terminal.shows("Send 2 lines with a comment");
  terminal.type("@peer why?\r");
  await terminal.shows("Sent.");
  const [{ text }] = (await world.json("history")).messages;
  expect(text).toBe("@peer why?\nFrom the pane log:\n```\nline 298 ends\nline 299 ends\n```");
});

test("an emacs user gets emacs keys in copy mode", async () => {
  const world = new World();
  const log = new Puppet(world, "log");
  const terminal = await world.open(["up", "--no-console", "--cmd", "log"], { env: { EDITOR: "emacs -nw" } });
  await log.print(numbered(0, 100));
  await terminal.shows("line 99");
  expect(await copiedBy(terminal, `${prefix}[\x12line 7 \r\0\x05\x1bw`)).toBe("line 7 ends");
});

test("the mouse focuses, copies words, lines and wide characters whole, and the wheel does what each pane expects", async () => {
  const world = new World();
  const [left, right] = [new Puppet(world, "left"), new Puppet(world, "right")];
  const options = { cols: 81, rows: 30, env: { DISPLAY: ":99" } };
  const terminal = await world.open(["up", "--no-console", "--cmd", "left", "--cmd", "right"], options);
  const long = `start ${"0123456789".repeat(29)} end`;
  const wide = ["漢字", "👩‍👩‍👧", "☁️"].flatMap((text) => [37, 38, 39].map((lead) => "w".repeat(lead) + text));
  await left.print(`${numbered(0, 50)}some_word here\n${long}\n${wide.join("\n")}\nlast`);
  await terminal.shows("last");
  const buffer = terminal.emulator.buffer.active;
  for (let y = 1; y < 29; y++) expect(buffer.getLine(y).getCell(40).getChars(), `row ${y}`).toBe("│");

  expect(await copiedBy(terminal, mouse.click(await placeOf(terminal, "word here"), 2))).toBe("some_word");
  const start = await placeOf(terminal, "start");
  terminal.type(mouse.click(start, 3));
  await terminal.shows("Copied 300 characters");
  const [from, to] = [await placeOf(terminal, "www"), await placeOf(terminal, "last")];
  expect(await copiedBy(terminal, mouse.drag(from, { x: 70, y: to.y - 1 }))).toBe(wide.join("\n"));
  expect(await copiedBy(terminal, mouse.drag(start, { x: 39, y: from.y - 1 }))).toBe(long);

  terminal.type(mouse.wheelUp(start).repeat(2));
  await terminal.shows("copy 6/");
  terminal.type(mouse.wheelDown(start).repeat(2));
  await terminal.lacks(/copy \d/);
  terminal.type("x");
  await left.gets("x");

  await right.print("\x1b[?1049hpager");
  await terminal.shows("pager");
  terminal.type(mouse.wheelDown({ x: 45, y: 3 }));
  await right.gets("\x1b[B\x1b[B\x1b[B");
  await right.print("\x1b[?1000h\x1b[?1006h mousy");
  await terminal.shows("mousy");
  terminal.type(mouse.wheelUp({ x: 45, y: 3 }) + mouse.click({ x: 41, y: 1 }));
  await right.gets("\x1b[<64;5;3M\x1b[<0;1;1M\x1b[<0;1;1m");
  await focusIsOn(terminal, "right");
  terminal.type("\x1b[<0;42;2M\x1b[<2;42;2M\x1b[<0;42;2m\x1b[<2;42;2m");
  await right.gets("\x1b[<0;1;1M\x1b[<2;1;1M\x1b[<0;1;1m\x1b[<2;1;1m");
});

test("a copy from the console has no border and no line break that the message lacks", async () => {
  const world = new World();
  const terminal = await world.open(["up", "--cmd", world.member("peer")], { cols: 100, rows: 40 });
  const prose = `run ${"these words and ".repeat(6)}https://example.test/${"path/".repeat(12)} now`;
  await world.run("say", `${prose}\n  second line`);
  const [from, to] = [await placeOf(terminal, "run these"), await placeOf(terminal, "second line")];
  expect(await copiedBy(terminal, mouse.drag(from, { x: 99, y: to.y }))).toBe(`${prose}\n  second line`);
  expect(await copiedBy(terminal, `${prefix}[?these\rVy`)).toBe(prose);
  expect(await copiedBy(terminal, `${prefix}[?second\rwD`)).toBe("line");

  const next = `check ${"every file and ".repeat(5)}report`;
  await world.run("stick", "take");
  await world.run("stick", "pass", "--to", "peer", "--next-action", next);
  await until(() => /report[\s\S]*╯[\s\S]*◆ peer/.test(terminal.text()));
  expect(await copiedBy(terminal, `${prefix}[?report\rVy`)).toBe(`Next  ${next}`);
});
