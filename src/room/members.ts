import { bareName } from "../shared/names.js";
import { Refusal } from "../shared/refusal.js";
import { quoted, suggestion } from "../shared/text.js";
import type { Store } from "./store.js";
import type { Member } from "./types.js";

export const operatorId = 1;
export const systemId = 2;

const columns = "id, name, kind, provider, checkout, presence, is_paused AS isPaused, is_offline AS isOffline, tags";

type MemberRow = Omit<Member, "tags"> & { readonly tags: string };

const memberOf = (row: MemberRow): Member => ({ ...row, tags: row.tags ? row.tags.split(" ") : [] });

/** Everyone who has not left, in the order they first joined. */
export function members(store: Store): Member[] {
  return store.all<MemberRow>(`SELECT ${columns} FROM members WHERE presence != 'left' ORDER BY id`).map(memberOf);
}

export function memberWithId(store: Store, id: number): Member {
  return memberOf(store.get<MemberRow>(`SELECT ${columns} FROM members WHERE id = ?`, id)!);
}

export function memberNamed(store: Store, spelling: string): Member {
  const present = members(store);
  const member = present.find(({ name }) => name === bareName(spelling));
  if (member) return member;
  const names = present.map(({ name }) => name);
  throw new Refusal(`Nobody here is called ${quoted(spelling)}. ${suggestion(bareName(spelling), names)}`);
}

/** Also one who has left. */
export function memberEverNamed(store: Store, spelling: string): Member {
  const known = store.get<{ id: number }>("SELECT id FROM members WHERE name = ?", bareName(spelling));
  return known ? memberWithId(store, known.id) : memberNamed(store, spelling);
}

export function checkoutAt(store: Store, path: string): number {
  store.run("INSERT OR IGNORE INTO checkouts (path) VALUES (?)", path);
  return store.get<{ id: number }>("SELECT id FROM checkouts WHERE host = 'local' AND path = ?", path)!.id;
}
