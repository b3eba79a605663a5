import { bareName } from "../../shared/names.js";
import { Refusal } from "../../shared/refusal.js";
import { quoted, suggestion } from "../../shared/text.js";
import type { Store } from "../storage/store.js";
import type { Member } from "../types.js";

export const operatorId = 1;
export const systemId = 2;

/** Each message reads all the members. */
function membersWhere(store: Store, condition: string, ...values: number[]): Member[] {
  type Row = [
    number,
    string,
    Member["kind"],
    string | null,
    number | null,
    Member["presence"],
    0 | 1,
    0 | 1,
    string,
    number | null,
  ];
  const rows = store.json<Row[]>(
    `SELECT json_group_array(json_array(id, name, kind, provider, checkout, presence, is_paused, is_offline, tags,
       coordinator))
     FROM (SELECT * FROM members WHERE ${condition} ORDER BY id)`,
    ...values,
  );
  return rows.map(([id, name, kind, provider, checkout, presence, isPaused, isOffline, tags, coordinator]) => {
    const member = {
      id,
      name,
      kind,
      provider,
      checkout,
      presence,
      isPaused,
      isOffline,
      tags: tags ? tags.split(" ") : [],
    };
    return coordinator === null ? member : { ...member, coordinator };
  });
}

/** Everyone who has not left, in the order they first joined. */
export function members(store: Store): Member[] {
  return membersWhere(store, "presence != 'left'");
}

export function memberWithId(store: Store, id: number): Member {
  return membersWhere(store, "id = ?", id)[0]!;
}

function nobodyCalled(spelling: string, known: readonly Pick<Member, "name">[]): Refusal {
  const names = known.map(({ name }) => name);
  return new Refusal(`Nobody here is called ${quoted(spelling)}. ${suggestion(bareName(spelling), names)}`);
}

/** To open a sentence with. */
export function doerName(store: Store, id: number): string {
  return id === operatorId ? "The operator" : memberWithId(store, id).name;
}

export function memberNamed(store: Store, spelling: string): Member {
  const present = members(store);
  const member = present.find(({ name }) => name === bareName(spelling));
  if (member) return member;
  throw nobodyCalled(spelling, present);
}

/** Also one who has left, and the room itself. */
export function authorNamed(store: Store, spelling: string): Member {
  const known = store.value<number>("SELECT id FROM members WHERE name = ?", bareName(spelling));
  if (known) return memberWithId(store, known);
  throw nobodyCalled(spelling, membersWhere(store, "id != ?", systemId));
}

/** Also one who has left. */
export function memberEverNamed(store: Store, spelling: string): Member {
  const member = authorNamed(store, spelling);
  return member.id === systemId ? memberNamed(store, spelling) : member;
}
