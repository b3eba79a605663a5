// What the tests of the screen share: programs that a test speaks for, the mouse, and ways to read a terminal.
import { appendFileSync } from "node:fs";
import { expect } from "vitest";
import { prefix } from "../support/outer-terminal.js";
import { until } from "../support/until.js";

/** A program that logs its input and each new size. The test prints for it, straight to its terminal. */
export class Puppet {
  private taken = 0;

  constructor(
    private readonly world,
    readonly name,
  ) {
    const script = `#!/bin/sh
at="$HOME/${name}"
stty raw -echo opost
trap 'stty size >> "$at.sizes"' WINCH
exec 3<&0
cat <&3 >> "$at.input" &
tty > "$at.tmp" && mv "$at.tmp" "$at.tty"
while kill -0 $!; do wait; done
`;
    world.write(`bin/${name}`, script, 0o755);
  }

  started() {
    return until(() => this.world.read(`home/${this.name}.tty`).trim());
  }

  async print(text) {
    appendFileSync(await this.started(), text);
  }

  /** Waits for exactly these bytes, after those that were expected before. */
  async gets(bytes) {
    const fresh = () => this.world.read(`home/${this.name}.input`).slice(this.taken);
    await until(
      () => fresh().length >= bytes.length,
      () => `${this.name} to get ${JSON.stringify(bytes)}, not ${JSON.stringify(fresh())}`,
    );
    expect(fresh()).toBe(bytes);
    this.taken += bytes.length;
  }

  sizes() {
    return this.world.read(`home/${this.name}.sizes`).split("\n").filter(Boolean);
  }
}

const rule = "─".repeat(20);
const cleared = "\x1b[2J\x1b[H";

/** Screens that pass for Claude Code's, for a puppet named `claude`. */
export const screens = {
  prompt: (text = "") => `${cleared}${rule}\n❯ ${text}\n${rule}\x1b[2;${3 + text.length}H`,
  dialog: (question) => `${cleared}${question}\n❯ 1. Yes\n  2. No\nEsc to cancel`,
};

const report = (code, { x, y }, end = "M") => `\x1b[<${code};${x + 1};${y + 1}${end}`;

export const mouse = {
  click: (at, count = 1) => (report(0, at) + report(0, at, "m")).repeat(count),
  drag: (from, ...path) => report(0, from) + path.map((at) => report(32, at)).join("") + report(0, path.at(-1), "m"),
  wheelUp: (at) => report(64, at),
  wheelDown: (at) => report(65, at),
};

/** Where a text starts on the screen. Its row must have no wide character before it. */
export async function placeOf(terminal, text) {
  await terminal.shows(text);
  const y = terminal.lines().findIndex((line) => line.includes(text));
  return { x: terminal.lines()[y].indexOf(text), y };
}

export function cellAt(terminal, { x, y }) {
  return terminal.emulator.buffer.active.getLine(y).getCell(x);
}

/** The focused tile is the one with a heavy border. */
export function focusIsOn(terminal, name) {
  return terminal.shows(new RegExp(`━ \\d ${name} `));
}

export function command(terminal, line) {
  terminal.type(`${prefix}:${line}\r`);
}

/** Types the keys, and resolves to the text that they put on the terminal's clipboard. */
export async function copiedBy(terminal, act) {
  const copies = () => [...terminal.output.matchAll(/\x1b\]52;c;([^\x07]*)\x07/g)];
  const before = copies().length;
  if (typeof act === "string") terminal.type(act);
  else await act();
  await until(
    () => copies().length > before,
    () => `a copy from this screen:\n${terminal.text()}`,
  );
  return Buffer.from(copies().at(-1)[1], "base64").toString();
}

export function countBells(terminal) {
  const bells = { count: 0 };
  terminal.emulator.onBell(() => bells.count++);
  return bells;
}

/** Esc in the kitty protocol, which cannot be taken for the start of the next key. */
export const esc = "\x1b[27u";
