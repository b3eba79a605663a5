// The database's format is its `user_version`: the number of these steps applied. A released step never changes.

import { conversationSchema } from "./schema/conversation.js";
import { guestsSchema } from "./schema/guests.js";
import { idempotencySchema } from "./schema/idempotency.js";
import { machinesSchema } from "./schema/machines.js";
import { memorySchema } from "./schema/memory.js";
import { removalSchema } from "./schema/removal.js";
import { runsSchema } from "./schema/runs.js";
import { workSchema } from "./schema/work.js";
import { workersSchema } from "./schema/workers.js";

export const migrations: readonly string[] = [
  `
  CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;

  CREATE TABLE checkouts (
    id INTEGER PRIMARY KEY,
    host TEXT NOT NULL DEFAULT 'local',
    path TEXT NOT NULL,
    -- The last snapshot that the turns account for, and when it was taken.
    tree TEXT,
    tree_at INTEGER,
    -- The last handoff, until a holder has worked from it.
    handoff INTEGER REFERENCES messages,
    UNIQUE (host, path)
  ) STRICT;

  CREATE TABLE members (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL,
    provider TEXT,
    checkout INTEGER REFERENCES checkouts,
    presence TEXT NOT NULL,
    -- Agent-to-agent wakes in a row that led to this member's turn with no progress made.
    chain INTEGER NOT NULL DEFAULT 0,
    -- At a dialog or a usage limit, so the stick passes it over.
    is_stalled INTEGER NOT NULL DEFAULT 0,
    is_paused INTEGER NOT NULL DEFAULT 0
  ) STRICT;
  INSERT INTO members (id, name, kind, presence) VALUES (1, 'operator', 'operator', 'here'), (2, 'agentmux', 'system', 'left');

  CREATE TABLE messages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at INTEGER NOT NULL,
    author INTEGER NOT NULL REFERENCES members,
    kind TEXT NOT NULL,
    channel TEXT NOT NULL DEFAULT 'general',
    text TEXT NOT NULL,
    handoff TEXT,
    reply_to INTEGER REFERENCES messages
  ) STRICT;

  CREATE TABLE receipts (
    message INTEGER NOT NULL REFERENCES messages,
    member INTEGER NOT NULL REFERENCES members,
    urgency TEXT NOT NULL,
    -- The place of this wake in a chain of agent-to-agent wakes; 0 if it is in none.
    chain INTEGER NOT NULL,
    state TEXT NOT NULL DEFAULT 'queued',
    reason TEXT,
    wakes INTEGER NOT NULL DEFAULT 0,
    -- The text has gone out and waits for a sign of life.
    is_handed INTEGER NOT NULL DEFAULT 0,
    is_repeat INTEGER NOT NULL DEFAULT 0,
    outcome TEXT,
    PRIMARY KEY (message, member)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX unread ON receipts (member, message) WHERE state IN ('queued', 'typed', 'failed');

  CREATE TABLE wakes (
    at INTEGER NOT NULL,
    member INTEGER NOT NULL REFERENCES members,
    counts_in_budget INTEGER NOT NULL
  ) STRICT;
  CREATE INDEX wakes_by_member ON wakes (member, at);

  CREATE TABLE turns (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    checkout INTEGER NOT NULL REFERENCES checkouts,
    holder INTEGER REFERENCES members,
    started_at INTEGER NOT NULL,
    ended_at INTEGER,
    ending TEXT,
    -- Its closing snapshot is stored, or has failed.
    is_recorded INTEGER NOT NULL DEFAULT 0,
    undoes INTEGER REFERENCES turns,
    -- The message that tells the holder of its turn, unless it asked and was answered at once.
    grant_message INTEGER REFERENCES messages,
    -- The holder has edited or asked again, so it knows of its turn even if that message is unread.
    is_accepted INTEGER NOT NULL DEFAULT 0,
    handoff_message INTEGER REFERENCES messages
  ) STRICT;
  CREATE UNIQUE INDEX one_open_turn ON turns (checkout) WHERE ended_at IS NULL;
  CREATE INDEX unrecorded_turns ON turns (id) WHERE NOT is_recorded;

  CREATE TABLE turn_changes (
    place INTEGER PRIMARY KEY,
    turn INTEGER NOT NULL UNIQUE REFERENCES turns,
    -- Git trees. Null where no snapshot could be taken, and once it is pruned.
    before TEXT,
    after TEXT,
    files TEXT NOT NULL DEFAULT '[]'
  ) STRICT;

  CREATE TABLE waiters (
    place INTEGER PRIMARY KEY AUTOINCREMENT,
    member INTEGER NOT NULL UNIQUE REFERENCES members,
    overtaken INTEGER NOT NULL DEFAULT 0,
    checkout INTEGER NOT NULL REFERENCES checkouts
  ) STRICT;

  CREATE TABLE worktrees (name TEXT NOT NULL UNIQUE, path TEXT NOT NULL UNIQUE, origin TEXT NOT NULL) STRICT;

  CREATE TABLE reviews (
    id INTEGER PRIMARY KEY,
    checkout INTEGER NOT NULL REFERENCES checkouts,
    member INTEGER NOT NULL REFERENCES members,
    at INTEGER NOT NULL,
    snapshot TEXT NOT NULL,
    head TEXT,
    -- Null for an approval.
    objection TEXT
  ) STRICT;

  CREATE TABLE events (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at INTEGER NOT NULL,
    type TEXT NOT NULL,
    member INTEGER REFERENCES members,
    message INTEGER REFERENCES messages,
    detail TEXT NOT NULL
  ) STRICT;
  `,
  conversationSchema,
  workSchema,
  memorySchema,
  idempotencySchema,
  runsSchema,
  guestsSchema,
  workersSchema,
  removalSchema,
  machinesSchema,
];
