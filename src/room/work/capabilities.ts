// Tools that members offer each other. A schema is checked before it gets here, and the room only keeps it.
import { capabilitiesMax } from "../../shared/limits.js";
import { Refusal } from "../../shared/refusal.js";
import { oneLine, quoted, suggestion } from "../../shared/text.js";
import { memberEverNamed, memberWithId, operatorId } from "../members/members.js";
import type { Store } from "../storage/store.js";
import type { Capability } from "./types.js";

/** With `call_` and a CLI's own prefix before it, this stays a tool name that every model's API takes. */
const wellFormed = /^[a-z][a-z0-9_-]{0,39}$/;

export function capabilities(store: Store): Capability[] {
  const rows = store.all<Omit<Capability, "schema"> & { schema: string }>(
    `SELECT c.name, members.name AS owner, owner AS ownerId, c.description, schema, presence = 'here' AND NOT is_offline AS isAvailable
     FROM capabilities c JOIN members ON id = owner ORDER BY c.name`,
  );
  return rows.map((row) => ({ ...row, schema: JSON.parse(row.schema), isAvailable: Boolean(row.isAvailable) }));
}

export function capabilityNamed(store: Store, spelling: string): Capability {
  const all = capabilities(store);
  const found = all.find(({ name }) => name === spelling.toLowerCase());
  if (found) return found;
  const names = all.map(({ name }) => name);
  throw new Refusal(`There is no capability ${quoted(spelling)}. ${suggestion(spelling, names)}`);
}

/** Replaces the member's own of that name, or that of a member who has left. */
export function addCapability(
  store: Store,
  { owner, description, schema, ...request }: { owner: number } & Pick<Capability, "name" | "description" | "schema">,
): Capability {
  const name = request.name.toLowerCase();
  if (!wellFormed.test(name)) {
    throw new Refusal(
      `${quoted(request.name)} cannot name a capability. Use a letter, then up to 39 of a-z, 0-9, - and _.`,
      true,
    );
  }
  const all = capabilities(store);
  const taken = all.find((each) => each.name === name);
  const holder = taken && memberEverNamed(store, taken.owner);
  if (holder && holder.id !== owner && holder.presence !== "left") {
    throw new Refusal(`${holder.name} offers ${name} already. Choose another name.`);
  }
  if (!taken && all.length >= capabilitiesMax) {
    throw new Refusal(`A room has at most ${capabilitiesMax} capabilities. Remove one with: capability remove NAME`);
  }
  const sql = "INSERT OR REPLACE INTO capabilities (name, owner, description, schema) VALUES (?, ?, ?, ?)";
  store.run(sql, name, owner, oneLine(description, Infinity), JSON.stringify(schema));
  store.append({ type: "capability", capability: name, change: "added" }, owner);
  return capabilityNamed(store, name);
}

/** Calls that are under way can still be answered. */
export function removeCapability(store: Store, { actor, name: spelling }: { actor: number; name: string }): void {
  const { name, owner } = capabilityNamed(store, spelling);
  if (actor !== operatorId && memberWithId(store, actor).name !== owner) {
    throw new Refusal(`${name} is ${owner}'s. Only ${owner} or the operator may remove it.`);
  }
  store.run("DELETE FROM capabilities WHERE name = ?", name);
  store.append({ type: "capability", capability: name, change: "removed" }, actor);
}
