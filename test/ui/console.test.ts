import { expect, test } from "vitest";
import { prefix } from "../support/outer-terminal.js";
import { until } from "../support/until.js";
import { World } from "../support/world.js";
import { cellAt, countBells, esc, focusIsOn, mouse, Puppet, placeOf, screens } from "./stage.js";

async function twoAgents(world) {
  const [claude] = [new Puppet(world, "claude"), new Puppet(world, "codex")];
  const terminal = await world.open(["up", "claude", "codex"], { cols: 180, rows: 50 });
  await claude.print(screens.prompt("half a thought"));
  await terminal.shows("claude draft");
  return { terminal, claude };
}

/** Waits for a message, and gives its text and whom it wakes. */
async function sent(world, id) {
  const { text, receipts } = await until(async () =>
    (await world.json("history")).messages.find((each) => each.id === id),
  );
  return [text, receipts.filter(({ urgency }) => urgency !== "quiet").map(({ to }) => to)];
}

test("the editor shows whom Enter wakes, completes names, offers the last recipients and keeps a mistyped message", async () => {
  const world = new World();
  const { terminal, claude } = await twoAgents(world);
  await terminal.shows("Enter wakes everyone: claude, codex", "claude joined");
  terminal.type("@cluade look\r");
  await terminal.shows("Did you mean @claude?", "│ @cluade look");
  terminal.type("\x15@c");
  await terminal.shows(/@claude +draft/, /@codex +starting/);
  terminal.type("\tone\x1b[13;2utwo\x1b[27;2;13~three");
  await terminal.shows("Enter wakes claude ", "│ three");
  terminal.type("\r");
  expect(await sent(world, 1)).toEqual(["@claude one\ntwo\nthree", ["claude"]]);

  const held = await placeOf(terminal, "held: claude has a draft");
  await claude.print(screens.dialog("Proceed?"));
  await until(() => terminal.lines()[held.y].includes("held: claude is blocked"));
  const colourOf = async (text) => cellAt(terminal, await placeOf(terminal, text)).getFgColor();
  expect(await colourOf("@claude one")).toBe(await colourOf("1 claude"));
  expect(await colourOf("2 codex")).not.toBe(await colourOf("1 claude"));

  terminal.type("and more\r");
  expect(await sent(world, 2)).toEqual(["@claude and more", ["claude"]]);
  terminal.type("\x7fall of you\r");
  expect(await sent(world, 3)).toEqual(["all of you", ["claude", "codex"]]);
  terminal.type("\x1b[A\x1b[A");
  await terminal.shows("│ @claude and more");
  terminal.type("\x03/wh\t\r");
  await terminal.shows("/who", /operator +human/);
  terminal.type("/help\r");
  await terminal.shows("Write a message and press Enter", /↓ \d+ lines/);
});

test("pasted text is sent whole and as it is: no mention, command, flag or escape sequence in it acts", async () => {
  const world = new World();
  const { terminal } = await twoAgents(world);
  const bells = countBells(terminal);
  const issue = Array.from({ length: 60 }, (_, index) => `@codex it's "line" ${index} \\ $HOME \`x\`\t漢`).join("\n");
  terminal.type("@claude ");
  terminal.paste(issue.replaceAll("\n", "\r"));
  terminal.type("\r");
  expect(await sent(world, 1)).toEqual([`@claude ${issue}`, ["claude"]]);
  await terminal.shows("held: claude has a draft");
  expect(cellAt(terminal, await placeOf(terminal, `@codex it's "line" 59`)).isFgDefault()).toBe(true);
  for (const [index, text] of ["/down", "--help", "- a list", "-r other", "# $'a\\n' '"].entries()) {
    terminal.type("\x7f");
    terminal.paste(text);
    terminal.type("\r");
    expect(await sent(world, index + 2)).toEqual([text, ["claude", "codex"]]);
  }
  await world.run("say", "be\x1b]2;owned\x07\x1b[31m\x1b[2J\x07fore {red-fg}tag{/} 👩‍👩‍👧 after");
  await terminal.shows("before {red-fg}tag{/} 👩‍👩‍👧 after");
  expect(terminal.output).not.toContain("owned");
  expect(bells.count).toBe(0);
});

test("the transcript scrolls back through 1,000 messages, and stays put while more arrive", async () => {
  const world = new World();
  const terminal = await world.open(["up", "--cmd", "cat"]);
  terminal.type(Array.from({ length: 1000 }, (_, index) => `note ${index}\r`).join(""));
  await terminal.shows("#1000");
  await until(() => {
    terminal.type("\x1b[5~".repeat(5));
    return terminal.text().includes("cat joined");
  });
  const below = Number(/↓ (\d+) lines/.exec(terminal.text())[1]);
  expect(below).toBeGreaterThan(2900);
  await world.run("say", "the latest");
  await terminal.shows("cat joined", "note 0", `↓ ${below + 3} lines`);
  terminal.type(esc);
  await terminal.shows("the latest");
  terminal.type(mouse.wheelUp({ x: 130, y: 10 }));
  await terminal.shows("↓ 3 lines");
});

test("prefix m messages the focused agent and keeps a text put aside; t takes the stick and h hands it over", async () => {
  const world = new World();
  const { terminal } = await twoAgents(world);
  terminal.type(`\x1b2${prefix}mplease`);
  await terminal.shows("Message", "@codex please");
  terminal.type(esc);
  await terminal.lacks("please");
  terminal.type(`${prefix}m review\r`);
  expect(await sent(world, 1)).toEqual(["@codex please review", ["codex"]]);
  await terminal.shows("Sent.");

  terminal.type(`${prefix}t`);
  await terminal.shows("Take the stick?");
  terminal.type("y");
  await terminal.shows("◆ operator has the stick");
  terminal.type(`${prefix}h`);
  await terminal.shows("Hand the stick to", "› codex");
  terminal.type("k\r--fix it's test\r");
  await terminal.shows("handoff operator → claude", /Next +--fix it's test/, /1 claude draft ◆ stick/, "◆ claude has");
  terminal.type(`${prefix}h\r\r`);
  await terminal.shows("◆ codex has the stick");
});

test("the first run lists the CLIs found, survives a look at the keys, and starts those picked", async () => {
  const world = new World();
  for (const name of ["claude", "codex"]) new Puppet(world, name);
  const terminal = await world.open([], { cols: 80, rows: 24 });
  await terminal.shows("[x] claude", "[x] codex");
  terminal.type(`${prefix}?`);
  await terminal.shows("hand-over");
  terminal.type("qj ");
  await terminal.shows("[ ] codex");
  terminal.type("\r");
  await terminal.shows("1 claude");
  await focusIsOn(terminal, "console");
  expect((await world.json("status")).panes.map(({ name }) => name)).toEqual(["claude"]);
});

test("with no CLI, the first run says what to install and offers a shell or the demo", async () => {
  const world = new World();
  const terminal = await world.open([]);
  await terminal.shows("No agent CLI", "npm install -g @anthropic-ai/claude-code");
  terminal.type(`${esc}echo $((6*7))x\r`);
  await terminal.shows("42x");
  const other = await world.open(["-r", "other"]);
  await other.shows("d demo");
  other.type("d");
  await other.shows("Scripted writer");
});
