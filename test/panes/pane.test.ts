import { once } from "node:events";
import { readdirSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { unreadInputBytesMax } from "../../panes/pty.js";
import { newPane, paneRunning, program, script, textOfPane, untilShown } from "./running-panes.js";
import { times } from "./terminals.js";

const exitOf = async (pane) => (await once(pane, "exit"))[0];

test("everything that a program wrote is there when it exits", async () => {
  const pad = "x".repeat(30);
  const expected = times(6000, (n) => `${n + 1}${pad}`).join("\n");
  for (let run = 0; run < 4; run++) {
    const pane = paneRunning(`seq -f '%g${pad}' 6000; exit 3`);
    expect(await exitOf(pane)).toBe(3);
    expect(textOfPane(pane)).toBe(expected);
  }
});

test("input sent before the start arrives, and so do answers to queries", async () => {
  const pane = newPane();
  pane.write("early\n");
  pane.start(script(String.raw`read a; stty raw -echo; printf '\033[5n'; echo "$a$(head -c 4 | tr '\033' E)"`));
  await exitOf(pane);
  expect(textOfPane(pane)).toContain("earlyE[0n");
});

test("a large paste arrives whole", async () => {
  const pane = paneRunning("stty raw -echo; echo ready; head -c 300000 | wc -c");
  await untilShown(pane, "ready");
  pane.write("x".repeat(300_000));
  await exitOf(pane);
  expect(textOfPane(pane)).toContain("300000");
});

test("a program that does not read blocks nobody, and its input is bounded", async () => {
  const pane = paneRunning("stty raw -echo; echo ready; exec sleep 600");
  await untilShown(pane, "ready");
  const half = Buffer.alloc(unreadInputBytesMax / 2, "x");
  expect(times(3, () => pane.write(half))).toEqual([true, true, false]);
});

test("unread answers leave room for input", async () => {
  const pane = paneRunning("stty raw -echo; echo ready; exec sleep 600");
  await untilShown(pane, "ready");
  pane.print("\x1b]10;?\x07".repeat(50_000));
  expect(pane.write(Buffer.alloc(unreadInputBytesMax - 200_000))).toBe(true);
});

test.each([
  ["resets", String.raw`\033c`],
  ["repeats", String.raw`x\033[10000b`],
])("a burst of costly %s is parsed over several turns, to its end", async (_, sequence) => {
  const pane = newPane({ cols: 200, rows: 50 });
  // On this clock every slice overruns its turn.
  let now = 0;
  vi.spyOn(performance, "now").mockImplementation(() => (now += 100));
  onTestFinished(() => vi.restoreAllMocks());
  const lengths = [];
  pane.on("output", (bytes) => lengths.push(bytes.length));
  pane.start(program("printf", `${sequence.repeat(300)}\\nend`));
  await exitOf(pane);
  expect(Math.max(...lengths)).toBeLessThanOrEqual(256);
  expect(pane.emulator.screen().rows).toContain("end");
});

test("a missing program leaves its pane with the reason", async () => {
  const pane = newPane();
  pane.start(program("no-such-program"));
  expect(await exitOf(pane)).toBe(1);
  expect(pane.write("x")).toBe(false);
  if (process.platform === "linux") expect(textOfPane(pane)).toContain("No such file");
});

test("a restart keeps the history and drops the dead program's modes", async () => {
  const pane = paneRunning(String.raw`printf 'first\033[?1049h\033[>1u\033[?1003h\033[5 q\033[?2026h\033]2;open'`);
  await exitOf(pane);
  expect(pane.emulator.isMidUpdate).toBe(false);
  pane.start(script("echo second; exec cat"));
  await untilShown(pane, "second");
  expect(textOfPane(pane)).toBe("first\nsecond");
  expect(pane.exitCode).toBeUndefined();
  expect(pane.emulator.modes).toMatchObject({ kittyFlags: 0, mouseTracking: "none" });
  expect(pane.emulator.cursor).toMatchObject({ isVisible: true, shape: 0 });
});

test("of a quick series of sizes the program gets the first and the last", async () => {
  const pane = paneRunning("seq 80; read line; stty size");
  await untilShown(pane, "80");
  const widths = [];
  pane.on("resized", () => widths.push(pane.emulator.size.cols));
  vi.useFakeTimers();
  for (let cols = 79; cols >= 60; cols--) {
    pane.resize({ cols, rows: 20 });
    vi.advanceTimersByTime(15);
  }
  vi.runAllTimers();
  pane.resize({ cols: 60, rows: 20 });
  vi.useRealTimers();
  expect(widths).toEqual([79, 60]);
  pane.write("\n");
  await exitOf(pane);
  expect(textOfPane(pane)).toBe([...times(80, (n) => n + 1), "", "20 60"].join("\n"));
});

test("stopping hangs up, even straight after the start", async () => {
  for (let run = 0; run < 10; run++) {
    const pane = newPane();
    pane.start(program("sleep", "600"));
    await pane.stop();
    expect(pane.exitCode).toBe(128 + 1);
  }
});

test("a program that ignores the hang-up is killed", async () => {
  const pane = paneRunning("trap '' HUP; echo ready; exec sleep 600");
  await untilShown(pane, "ready");
  expect(pane.foregroundGroup()).toBe(pane.pid);
  vi.useFakeTimers();
  const stopped = pane.stop();
  vi.runAllTimers();
  vi.useRealTimers();
  await stopped;
  expect(pane.exitCode).toBe(128 + 9);
});

test("no descriptor stays open, and none reaches another pane's program", async () => {
  const listDescriptors = async () => {
    const pane = paneRunning("ls /dev/fd");
    await exitOf(pane);
    return textOfPane(pane);
  };
  const alone = await listDescriptors();
  const openBefore = readdirSync("/dev/fd").length;
  const others = times(5, () => paneRunning("exec cat"));
  expect(await listDescriptors()).toBe(alone);
  await Promise.all(others.map((pane) => pane.stop()));
  expect(readdirSync("/dev/fd").length).toBeLessThanOrEqual(openBefore);
});
