export const idempotencySchema = `
  CREATE TABLE keyed_calls (
    member INTEGER NOT NULL REFERENCES members,
    key TEXT NOT NULL,
    -- A command may call several rules.
    step TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    at INTEGER NOT NULL,
    -- JSON. Null for a rule that returns nothing.
    result TEXT,
    PRIMARY KEY (member, key, step)
  ) STRICT;
  CREATE INDEX keyed_calls_by_age ON keyed_calls (at);
`;
