export const workersSchema = `
  CREATE TABLE grants (
    member INTEGER PRIMARY KEY REFERENCES members,
    -- JSON: each provider with its models.
    providers TEXT NOT NULL,
    repository TEXT NOT NULL,
    at_once INTEGER NOT NULL,
    total INTEGER NOT NULL,
    used INTEGER NOT NULL DEFAULT 0,
    expires_at INTEGER NOT NULL
  ) STRICT;

  CREATE TABLE workers (
    member INTEGER PRIMARY KEY REFERENCES members,
    provider TEXT NOT NULL,
    model TEXT,
    assignment TEXT NOT NULL,
    criteria TEXT NOT NULL,
    state TEXT NOT NULL DEFAULT 'starting',
    -- JSON: its worktree and base commit, once it has started.
    tree TEXT,
    -- The message that holds the assignment.
    message INTEGER REFERENCES messages ON DELETE SET NULL,
    report TEXT,
    started_at INTEGER NOT NULL
  ) STRICT;

  ALTER TABLE members ADD COLUMN coordinator INTEGER REFERENCES members;
`;
