// Tasks, reminders, capabilities and what members say of themselves.

export const workSchema = `
  CREATE TABLE tasks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    board TEXT NOT NULL,
    title TEXT NOT NULL,
    details TEXT NOT NULL,
    criteria TEXT NOT NULL,
    state TEXT NOT NULL,
    -- It began as one.
    is_proposal INTEGER NOT NULL,
    owner INTEGER REFERENCES members,
    creator INTEGER NOT NULL REFERENCES members,
    thread INTEGER REFERENCES messages ON DELETE SET NULL,
    result TEXT,
    created_at INTEGER NOT NULL,
    changed_at INTEGER NOT NULL
  ) STRICT;
  CREATE INDEX tasks_by_owner ON tasks (owner, state);
  CREATE INDEX tasks_by_board ON tasks (board, state, changed_at);
  CREATE INDEX tasks_by_thread ON tasks (thread);

  CREATE TABLE task_needs (
    task INTEGER NOT NULL REFERENCES tasks,
    needs INTEGER NOT NULL REFERENCES tasks,
    PRIMARY KEY (task, needs)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX task_needs_backwards ON task_needs (needs);

  CREATE TABLE votes (
    task INTEGER NOT NULL REFERENCES tasks,
    member INTEGER NOT NULL REFERENCES members,
    vote TEXT NOT NULL,
    PRIMARY KEY (task, member)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE reminders (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    setter INTEGER NOT NULL REFERENCES members,
    member INTEGER NOT NULL REFERENCES members,
    text TEXT NOT NULL,
    due_at INTEGER NOT NULL,
    -- Null for one that fires once.
    repeat TEXT,
    last_message INTEGER REFERENCES messages ON DELETE SET NULL
  ) STRICT;

  CREATE TABLE capabilities (
    name TEXT PRIMARY KEY,
    owner INTEGER NOT NULL REFERENCES members,
    description TEXT NOT NULL,
    schema TEXT NOT NULL
  ) STRICT;

  CREATE TABLE calls (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    capability TEXT NOT NULL,
    owner INTEGER NOT NULL REFERENCES members,
    caller INTEGER NOT NULL REFERENCES members,
    due_at INTEGER NOT NULL,
    state TEXT NOT NULL DEFAULT 'pending',
    result TEXT,
    request INTEGER REFERENCES messages ON DELETE SET NULL,
    answer INTEGER REFERENCES messages ON DELETE SET NULL
  ) STRICT;
  CREATE INDEX pending_calls ON calls (due_at) WHERE state = 'pending';
  CREATE INDEX calls_by_request ON calls (request);
  CREATE INDEX calls_by_answer ON calls (answer);

  ALTER TABLE members ADD COLUMN description TEXT;
  ALTER TABLE members ADD COLUMN activity TEXT;
  -- With a space between them.
  ALTER TABLE members ADD COLUMN tags TEXT NOT NULL DEFAULT '';
  ALTER TABLE members ADD COLUMN is_offline INTEGER NOT NULL DEFAULT 0;

  -- Counted as they happen, so that the figures cost the same in a room of any size.
  ALTER TABLE members ADD COLUMN delivered INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE members ADD COLUMN acked INTEGER NOT NULL DEFAULT 0;
  UPDATE members SET delivered = counts.delivered, acked = counts.acked
    FROM (SELECT member, sum(state IN ('delivered', 'acked')) AS delivered, sum(state = 'acked') AS acked
          FROM receipts GROUP BY member) AS counts
    WHERE counts.member = members.id;
  CREATE TRIGGER count_deliveries AFTER UPDATE OF state ON receipts
    WHEN new.state != old.state AND (new.state IN ('delivered', 'acked') OR old.state IN ('delivered', 'acked'))
  BEGIN
    UPDATE members SET
      delivered = delivered + (new.state IN ('delivered', 'acked')) - (old.state IN ('delivered', 'acked')),
      acked = acked + (new.state = 'acked') - (old.state = 'acked')
    WHERE id = new.member;
  END;
`;
