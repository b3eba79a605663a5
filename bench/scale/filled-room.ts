// A room with a long history, written by the room's own rules. The file is kept in the temporary folder for next time.
import { createHash } from "node:crypto";
import { copyFileSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { post } from "../../src/room/conversation/messages.js";
import { memberWithId } from "../../src/room/members/members.js";
import { migrations } from "../../src/room/migrations.js";
import { testRoom } from "../../test/room/test-room.js";

export const roomName = "scale";
export const sizes = (process.env.MESSAGES ?? "1000,100000,1000000").split(",").map(Number);

const syllables = "ka re mo ti lu sen dar vi po nel ash or mi tu bre gal".split(" ");
const commonest = "the to and is in test it that for of file error with build passes not".split(" ");
const hanzi =
  "的一是在不了有和人这中大为上个我以要他时来用们生到作地于出就分对成会可主发年动同工也能下过子说产种面而方后多定行学法所";
const vocabularySize = 60_000;

/** Words in Zipf's proportions, with the paths, hashes and Chinese that a real room has. The same at each run. */
export function chatter(seed = 1) {
  let state = seed;
  const random = () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
  const word = () => {
    const rank = Math.floor(vocabularySize ** random()) - 1;
    return commonest[rank] ?? [...rank.toString(16)].map((digit) => syllables[Number.parseInt(digit, 16)]).join("");
  };
  const some = (count, make) => Array.from({ length: count }, make);
  return () => {
    const dice = random();
    const words = some(5 + Math.floor(random() * 30), word).join(" ");
    if (dice < 0.1) return `${words} in src/${word()}/${word()}.ts.`;
    if (dice < 0.2) return `${words}, commit ${state.toString(16)}.`;
    return dice < 0.25 ? some(30, () => hanzi[Math.floor(random() * hanzi.length)]).join("") : `${words}.`;
  };
}

/** `reader` has a tenth of the messages unread. `rare` wrote only the first, which alone has the word zeppelin. */
function fill(path, count) {
  const room = testRoom([], path);
  const { store } = room;
  const [rare, reader, ...team] = ["rare", "reader", "ada", "bob", "cy"].map((name) =>
    memberWithId(store, room.enter(name, "outside")),
  );
  const text = chatter();
  const start = Date.now() - count * 30_000;
  for (let first = 0; first < count; first += 10_000) {
    store.transact(room.now, () => {
      for (let at = first; at < Math.min(count, first + 10_000); at++) {
        store.now = start + at * 30_000;
        post(store, {
          author: (at === 0 ? rare : team[at % 3]).id,
          kind: "text",
          text: at === 0 ? "the zeppelin landed in 北京" : text(),
          recipients: [{ member: at % 10 === 0 ? reader : team[(at + 1) % 3], urgency: "wake" }],
        });
      }
      store.run(
        "UPDATE receipts SET state = 'delivered', reason = NULL WHERE message > ? AND member != ?",
        first,
        reader.id,
      );
    });
  }
  while (room.indexMessages());
  room.vacate();
  store.close();
}

export function installRoom(world, count) {
  const recipe = migrations.join() + readFileSync(new URL(import.meta.url), "utf8");
  const folder = join(tmpdir(), `agentmux-bench-${process.getuid()}`);
  const cached = join(folder, `${count}-${createHash("sha256").update(recipe).digest("hex").slice(0, 12)}.db`);
  if (!existsSync(cached)) {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    for (const suffix of ["", "-wal", "-shm"]) rmSync(`${cached}.part${suffix}`, { force: true });
    fill(`${cached}.part`, count);
    renameSync(`${cached}.part`, cached);
  }
  mkdirSync(join(world.rooms, roomName), { recursive: true, mode: 0o700 });
  copyFileSync(cached, join(world.rooms, roomName, "room.db"));
}
