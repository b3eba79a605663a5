import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Database from "better-sqlite3";
import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { migrations } from "../../src/room/migrations.js";
import { fullPage } from "../../src/shared/flow/pages.js";
import { pastSpan } from "../../src/shared/past.js";
import { operator, testRoom } from "./test-room.js";

function index(room) {
  while (room.indexMessages());
  expect(room.store.all("SELECT * FROM unindexed")).toEqual([]);
}

const hits = (room, query, more = {}) => room.search({ reader: operator, query, limit: 99, ...more }).messages;
const ids = (room, query, more = {}) => hits(room, query, more).map(({ id }) => id);
const marked = ({ excerpt, highlights }) => highlights.map(([start, end]) => excerpt.slice(start, end));

describe.each(["indexed", "not yet indexed"])("messages that are %s", (state) => {
  const settle = (room) => state === "indexed" && index(room);
  const room = testRoom();
  const texts = [
    "The bug is in src/room/store.ts:42, see stick_take()",
    "C++ uses a->b; run it with --force",
    "C is NOT ready, and neither is NEAR(x y)",
    "order the android notes",
    "Don’t ship the CAFÉ in der Straße 🚀",
    "数据库连接失败了",
    "東京タワーでAPIをテストした",
    "ฉันชอบกินข้าวผัด",
    "서버가 멈췄어요",
    'Ошибка: "quoted" 100% of authentication\nfailed',
  ];
  for (const text of texts) room.tell("ada", text);
  settle(room);

  test.each([
    ...["src/room/store.ts", "store.ts:42", "room bug", "stick_take()", "take", "(bug)?"].map((query) => [query, 1]),
    ...["c++", "a->b", "->", "--force"].map((query) => [query, 2]),
    ...["NOT", "AND", "NEAR(x", '"not ready"'].map((query) => [query, 3]),
    ["or*", 4],
    ...["don't", "cafe", "cafe\u0301", "STRASSE", "🚀", "ｓｈｉｐ"].map((query) => [query, 5]),
    ...["库", "连接", "数据库连接", "失败 数据"].map((query) => [query, 6]),
    ...["東京", "タワー", "api", "ﾃｽﾄ", "APIを"].map((query) => [query, 7]),
    ...["ข้าว", "กิน", "ฉ"].map((query) => [query, 8]),
    ["서버", 9],
    ...["ошибка", '"', "100%", "auth", '"authentication failed"', '"quoted'].map((query) => [query, 10]),
  ])("%s finds just message %i", (query, id) => {
    expect(ids(room, query)).toEqual([id]);
  });

  test.each(["OR", "bug OR order", "text:bug", "^bug", '"ready not"', "库数", "ขาว", "thentication", "store.js"])(
    "%s finds nothing",
    (query) => expect(ids(room, query)).toEqual([]),
  );

  test("an edit is found by its new words, and a deleted message by none", () => {
    const room = testRoom();
    const [edited, deleted] = [room.tell("ada", "first draft").id, room.tell("ada", "first secret").id];
    index(room);
    room.store.run("UPDATE messages SET text = 'final wording' WHERE id = ?", edited);
    room.store.run("UPDATE messages SET text = '', deleted_at = 1 WHERE id = ?", deleted);
    settle(room);
    expect([ids(room, "first"), ids(room, "wording"), ids(room, "", { from: "ada" })]).toEqual([
      [],
      [edited],
      [edited],
    ]);
  });

  test("each filter narrows, and a private conversation shows only to its members", () => {
    const room = testRoom();
    const start = room.now;
    for (const from of ["ada", "bob", "ada"]) {
      room.tell(from, "deploy");
      room.now += 1000;
    }
    room.tell("ada", "deploy", { channel: "@bob" });
    room.postAnswer({ author: room.id.cy, text: "deploy", to: [1] });
    room.store.run("INSERT INTO attachments VALUES (2, 'trace.log', 'x.log', 1)");
    room.leave(room.id.cy);
    settle(room);
    const found = (filters) => ids(room, "deploy", filters);
    expect(found({})).toEqual([5, 3, 2, 1]);
    expect([found({ from: "@Ada" }), found({ from: "cy" }), found({ kind: "answer" })]).toEqual([[3, 1], [5], [5]]);
    expect(found({ since: start + 1000, until: start + 2000 })).toEqual([3, 2]);
    expect([found({ attachments: true }), ids(room, "trace.log")]).toEqual([[2], [2]]);
    expect(found({ reader: room.id.bob, channel: "@ada" })).toEqual([4]);
    expect(room.history({ reader: operator, query: "eplo", limit: 9 }).messages).toHaveLength(4);
    expect(() => found({ channel: "@ada+bob" })).toThrow("is private");
    expect(() => found({ from: "bbo" })).toThrow("Did you mean bob?");
    expect(() => found({ channel: "genral" })).toThrow("Did you mean #general?");
    expect(() => found({ cursor: "x" })).toThrow('"x" is no cursor');
  });
});

test("the excerpt is cut round the first match, and marks the text as it was written", () => {
  const room = testRoom();
  room.tell("ada", `${"Größe 😀 ".repeat(40)}the\nCafe\u0301 and STRAẞE ${"word ".repeat(60)}`);
  const [hit] = hits(room, "strasse café");
  expect(marked(hit)).toEqual(["Cafe\u0301", "STRAẞE"]);
  expect(hit.excerpt).toMatch(/^….{1,24} Cafe\u0301 and .*…$/u);
});

test("the index changes no answer, and history finds every piece of every message", () => {
  const letters = [..."abÉeßΣ1 _./\"'*(:-^%\n数据ก้が한😀\u0301\ue022", "NOT ", "abab"];
  const text = (maxLength) =>
    fc.array(fc.constantFrom(...letters), { minLength: 1, maxLength }).map((all) => all.join(""));
  const cases = [fc.array(text(14), { minLength: 1, maxLength: 8 }), fc.array(text(3), { maxLength: 12 }), fc.nat(9)];
  const room = testRoom([]);
  fc.assert(
    fc.property(...cases, (texts, typed, cut) => {
      const sent = texts.map((each) => room.tell("operator", `x ${each}`));
      const pieces = sent.map(({ text }) => [...text.normalize()].slice(cut % 5, cut + 1).join(""));
      const inHistory = (query) => room.history({ query, limit: 9 }).messages.map(({ id }) => id);
      const answers = () => [...typed, ...pieces].map((query) => [ids(room, query, { limit: 9 }), inHistory(query)]);
      const unaided = answers();
      index(room);
      expect(answers()).toEqual(unaided);
      for (const [at, piece] of pieces.entries())
        if (/\P{M}/u.test(piece)) expect(inHistory(piece)).toContain(sent[at].id);
    }),
    { seed: 7, numRuns: 40 },
  );
});

test("the longest texts are found by themselves", () => {
  const room = testRoom([]);
  const texts = ["x".repeat(65_000), Array.from({ length: 9000 }, (_, at) => `w${at}(`).join(""), "語".repeat(21_000)];
  for (const text of texts) room.tell("operator", text);
  index(room);
  for (const [at, text] of texts.entries()) {
    expect(room.history({ query: text, limit: 9 }).messages.map(({ id }) => id)).toEqual([at + 1]);
    expect(ids(room, text.slice(0, 1000).replace(/w\d*$/, ""))).toEqual([at + 1]);
  }
});

test("pages join up, past many near misses and many completions", async () => {
  const room = testRoom([]);
  room.store.run(
    `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 9000)
     INSERT INTO messages (at, author, kind, text) SELECT i, 1, 'text', iif(i % 4400 = 1, 'red green', 'green red') || ' item' || i FROM n`,
  );
  index(room);
  room.tell("operator", "red green");
  const page = (query, limit, cursor) =>
    fullPage({ limit, cursor }, new AbortController().signal, async (rest) =>
      room.search({ reader: operator, query, ...rest }),
    );
  const first = await page('"red green"', 3);
  expect(first.messages.map(({ id }) => id)).toEqual([9001, 8801, 4401]);
  expect(await page('"red green"', 3, first.next)).toMatchObject({ messages: [{ id: 1 }], next: null });
  expect(ids(room, "item", { until: 2 })).toEqual([2, 1]);
  expect(ids(room, "item", { since: 8999 })).toEqual([9000, 8999]);
  expect(ids(room, "item12")).toEqual([12]);
  expect(room.history({ query: "tem", limit: 1 }).messages[0].id).toBe(9000);
});

test("the messages of the first format are found after the upgrade", () => {
  const folder = mkdtempSync(join(tmpdir(), "agentmux-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const old = new Database(join(folder, "room.db"));
  old.exec(`${migrations[0]}; PRAGMA user_version = 1;
    INSERT INTO messages (at, author, kind, text) VALUES (1, 1, 'text', 'an old finding')`);
  old.close();
  const room = testRoom([], join(folder, "room.db"));
  expect(ids(room, "finding")).toEqual([1]);
  index(room);
  expect(ids(room, "finding")).toEqual([1]);
  room.store.close();
});

test("a time may be an age, a day or an instant, and a wrong one is named", () => {
  const now = +new Date(2026, 2, 10, 12);
  expect(["2H", "90 minutes ago", "9:30"].map((text) => now - pastSpan(text, now).from)).toEqual([7.2e6, 5.4e6, 9e6]);
  expect(pastSpan("yesterday", now)).toEqual({ from: +new Date(2026, 2, 9), to: new Date(2026, 2, 10) - 1 });
  expect(pastSpan("2026-03-09", now)).toEqual(pastSpan("yesterday", now));
  expect(pastSpan("2026-03-01T10:00:00.5+02:00").to).toBe(Date.UTC(2026, 2, 1, 8, 0, 0, 500));
  for (const text of ["2026-02-31", "2026-13-01", "soon", "5ms", "25:00", ""])
    expect(() => pastSpan(text)).toThrow("is no time");
});

test("vectors rank by angle under the same filters, and go with an edit", () => {
  const room = testRoom();
  const vectors = [
    [1, 0],
    [30, 10],
    [0, 1],
    [1, 0],
  ];
  for (const [at, vector] of vectors.entries()) {
    const { id } = room.tell(at === 1 ? "bob" : "ada", "text", at === 3 ? { channel: "@bob" } : {});
    room.setVector({ reader: room.id.ada, id, vector });
  }
  const nearest = (more = {}) =>
    room.nearest({ reader: operator, model: "", vector: [2, 0], limit: 9, scoreAbove: -2, ...more }).messages;
  expect(nearest().map(({ id, score }) => [id, score.toFixed(2)])).toEqual([
    [1, "1.00"],
    [2, "0.95"],
    [3, "0.00"],
  ]);
  expect(nearest({ from: "bob" })).toMatchObject([{ id: 2 }]);
  room.store.run("UPDATE messages SET text = 'other' WHERE id = 1");
  expect(nearest()).toMatchObject([{ id: 2 }, { id: 3 }]);
  expect(() => nearest({ vector: [1, 2, 3] })).toThrow("has 3 numbers, and those stored have 2");
  expect(() => nearest({ vector: [0, 0] })).toThrow("no direction");
  expect(() => room.setVector({ reader: room.id.cy, id: 4, vector: [1, 1] })).toThrow("no message 4");
});
