// The room's rules on real SQLite, with a clock that the test moves.
import { rules } from "../../src/room/rules.js";
import { Store } from "../../src/room/storage/store.js";

export const operator = 1;
export const brakeSettings = { chainMax: 5, wakesPerHourMax: 60 };
export const notes = { status: "done", next_action: "review", artifacts: [] };

/** Each rule is a method that runs one transaction. The named agents have joined, and `id` has their ids. */
export function testRoom(agents = ["ada", "bob", "cy"], path = ":memory:") {
  const store = new Store(path);
  const room = { store, now: Date.UTC(2026, 0, 1), events: [], id: { operator } };
  for (const [name, rule] of Object.entries(rules)) {
    room[name] = (input) => {
      const { result, events } = store.transact(room.now, () => rule(store, input));
      room.events.push(...events);
      return result;
    };
  }
  room.enter = (name, kind = "agent", checkout = "/repo") => {
    room.id[name] = room.join({ name, kind, provider: kind === "agent" ? "claude" : null, checkout }).id;
    return room.id[name];
  };
  room.tell = (from, text, more = {}) => room.messageWithId(room.say({ author: room.id[from], text, ...more }).id);
  /** Hands over all of a member's mail, and confirms it. */
  room.read = (name) => {
    const { letters } = room.handOver({ member: room.id[name], charsMax: 1e6 });
    room.confirm(room.id[name]);
    return letters;
  };
  room.receipt = (id, to) => room.messageWithId(id).receipts.find((each) => each.to === to);
  room.ahead = (name, settings = brakeSettings) => room.outlook({ member: room.id[name], settings });
  room.stick = () => room.sticks()[0];
  room.open("/repo");
  for (const name of agents) room.enter(name);
  return room;
}

/** A message's recipients, as `{ name: urgency }`. */
export const urgencies = ({ receipts }) => Object.fromEntries(receipts.map(({ to, urgency }) => [to, urgency]));
