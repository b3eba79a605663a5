export const runsSchema = `
  CREATE TABLE runs (id INTEGER PRIMARY KEY, setup TEXT NOT NULL, state TEXT NOT NULL DEFAULT 'running') STRICT;

  -- The blackboard. A row is never changed.
  CREATE TABLE run_entries (
    id INTEGER PRIMARY KEY,
    run INTEGER NOT NULL REFERENCES runs,
    at INTEGER NOT NULL,
    entry TEXT NOT NULL
  ) STRICT;
  CREATE INDEX entries_by_run ON run_entries (run);
`;
