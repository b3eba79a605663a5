import fc from "fast-check";

const byte = fc.nat(255);
const count = fc.oneof(fc.constant(""), fc.nat(14));

export const text = fc.oneof(
  fc.stringMatching(/^[ -~]{1,30}$/),
  fc.constantFrom("漢字", "가", "😀", "👩‍👩‍👧", "☁️", "e\u0301", "🇩🇪", "…", "──┐", "ñ", "⏺", "👍🏽"),
);

const sgrParameter = fc.oneof(
  fc.constantFrom(..."0 0 1 2 3 4 4:3 5 7 8 9 21 22 23 24 27 29 31 39 42 49 53 55 59 95 104 38:5:9".split(" "), ""),
  fc.tuple(fc.constantFrom(38, 48, 58), byte).map(([which, index]) => `${which};5;${index}`),
  fc.tuple(fc.constantFrom(38, 48, 58), byte, byte, byte).map(([which, ...rgb]) => `${which};2;${rgb.join(";")}`),
);

export const style = fc.oneof(
  {
    weight: 5,
    arbitrary: fc.array(sgrParameter, { minLength: 1, maxLength: 4 }).map((all) => `\x1b[${all.join(";")}m`),
  },
  fc.constantFrom("\x1b]8;;https://a.example/ü\x1b\\", "\x1b]8;id=1;https://b.example\x07", "\x1b]8;;\x07"),
);

export const lineEnd = fc.constantFrom("\r\n", "\r\n", "\n", "\r");

export const edit = fc.oneof(
  fc.tuple(count, fc.constantFrom(..."ABCDEFGILMPSTXZ@`abd")).map(([n, final]) => `\x1b[${n}${final}`),
  fc.tuple(count, count, fc.constantFrom("H", "H", "r")).map(([a, b, final]) => `\x1b[${a};${b}${final}`),
  fc.tuple(fc.nat(2), fc.constantFrom("J", "K")).map(([part, final]) => `\x1b[${part}${final}`),
  fc
    .tuple(fc.constantFrom("4", "?7", "?47", "?1049", "?2026"), fc.constantFrom("h", "l"))
    .map((m) => `\x1b[${m.join("")}`),
  fc.constantFrom("\b", "\t", "\x1b7", "\x1b8", "\x1bD", "\x1bM", "\x1b(0", "\x1b(B", "\x1b#8", "\x1b[!p", "\x1bc"),
  fc.constantFrom(
    "\x1b]2;title\x07",
    "\x1bPzignored\x1b\\",
    "\x1b[38;2;1m",
    "\x1b[38;5;999m",
    "\x1b[3\n1m",
    "\x1b[1\x18",
  ),
);

export const outputOf = (...kinds) =>
  fc.array(fc.oneof(...kinds), { maxLength: 60, size: "max" }).map((all) => all.join(""));
