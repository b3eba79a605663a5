// What a member finds on joining: its channels, and what it missed if it was here before.
import { basename } from "node:path";
import { lettersPerCallMax, unreadCountMax } from "../../shared/limits.js";
import { channelLabel, freeName } from "../../shared/names.js";
import { localMachine } from "../../shared/places.js";
import { countText } from "../../shared/texts/message-text.js";
import { admit, channelWithId, generalId } from "../conversation/channels.js";
import { address, postDirect } from "../conversation/messages.js";
import { lastId } from "../storage/by-time.js";
import type { Store } from "../storage/store.js";
import type { Member } from "../types.js";
import { operatorId, systemId } from "./members.js";

export function arrive(store: Store, member: Member): void {
  admit(store, generalId, member.id);
  joinProjectChannel(store, member);
  catchUp(store, member);
}

export function depart(store: Store, member: Member): void {
  store.run("INSERT OR IGNORE INTO absences (member, after) VALUES (?, ?)", member.id, lastId(store, "messages"));
}

/** Once the panes work in more than one repository, each has a channel. A worktree belongs to the one it came from. */
function joinProjectChannel(store: Store, newcomer: Member): void {
  const present = store.all<{ id: number; kind: string; project: string }>(
    `SELECT members.id, kind, coalesce(origin, c.path) AS project
     FROM members JOIN checkouts c ON c.id = checkout LEFT JOIN worktrees w ON w.path = c.path
     WHERE presence != 'left' AND kind != 'operator' AND host = ?`,
    localMachine,
  );
  const channelOf = (project: string) => store.value<number>("SELECT id FROM channels WHERE project = ?", project);
  const projects = new Set(present.flatMap(({ kind, project }) => (kind === "outside" ? [] : project)));
  for (const project of projects.size > 1 ? projects : []) {
    if (channelOf(project)) continue;
    const taken = store.column<string>("SELECT name FROM channel_names");
    const sql = "INSERT INTO channels (name, kind, topic, owner, project) VALUES (?, 'public', ?, ?, ?)";
    const channel = store.run(sql, freeName(basename(project), taken), project, operatorId, project);
    for (const id of [operatorId, ...present.flatMap((each) => (each.project === project ? each.id : []))])
      admit(store, channel, id);
    store.append({ type: "channel", channel, change: "created" }, systemId);
  }
  const project = present.find(({ id }) => id === newcomer.id)?.project;
  const own = project && channelOf(project);
  if (own && channelWithId(store, own).kind === "public") admit(store, own, newcomer.id);
}

/** The latest of what was sent to its channels and threads goes into the inbox, and a notice counts the rest. */
function catchUp(store: Store, member: Member): void {
  const leftAfter = store.value<number>("DELETE FROM absences WHERE member = ? RETURNING after", member.id);
  if (leftAfter === undefined) return;
  const channels = store.column<number>(
    "SELECT channel FROM channel_members WHERE member = ? AND NOT is_muted",
    member.id,
  );
  const missed = channels.flatMap((id) =>
    store.all<{ id: number; channel: number; author: number; isDirect: number }>(
      `SELECT id, channel, author, (SELECT kind = 'direct' FROM channels WHERE id = channel) AS isDirect
       FROM (SELECT id, channel, author, thread, is_for_all, deleted_at FROM messages
         WHERE channel = ? AND id > ? ORDER BY id DESC LIMIT ${unreadCountMax * 10}) m
       WHERE deleted_at IS NULL AND NOT EXISTS (SELECT 1 FROM receipts WHERE message = m.id AND member = ?) AND coalesce(
         (SELECT is_following FROM follows WHERE thread = m.thread AND member = ?), is_for_all)`,
      id,
      leftAfter,
      member.id,
      member.id,
    ),
  );
  missed.sort((a, b) => b.isDirect - a.isDirect || b.id - a.id);
  // With the notice, they make one call of `inbox`.
  const rest = missed.splice(lettersPerCallMax - 1);
  for (const { id, author, isDirect } of missed) {
    address(store, { id, author }, [{ member, urgency: "quiet", cause: isDirect ? "named" : "missed" }], 0);
    store.append({ type: "receipt" }, member.id, id);
  }
  const counts = [...new Set(rest.map(({ channel }) => channel))].map((id) => {
    const count = rest.filter(({ channel }) => channel === id).length;
    return `${countText(count)} in ${channelLabel(channelWithId(store, id).name)}`;
  });
  if (counts.length === 0) return;
  const text = `Your inbox has the latest of what was said while you were away. history has the rest: ${counts.join(", ")}.`;
  postDirect(store, { author: systemId, to: member, kind: "notice", text, urgency: "quiet" });
}
