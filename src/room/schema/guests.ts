// Those who came by an invite. Of a secret only the hash is stored.

export const guestsSchema = `
  CREATE TABLE invites (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    hash TEXT NOT NULL UNIQUE,
    role TEXT NOT NULL,
    creator INTEGER NOT NULL REFERENCES members,
    -- The person that an agent belongs to if it joins with this.
    owner INTEGER NOT NULL REFERENCES members,
    expires_at INTEGER NOT NULL,
    uses_left INTEGER NOT NULL
  ) STRICT;

  CREATE TABLE guests (
    member INTEGER PRIMARY KEY REFERENCES members,
    role TEXT NOT NULL,
    -- Null for a person.
    owner INTEGER REFERENCES members
  ) STRICT;

  CREATE TABLE tickets (
    hash TEXT PRIMARY KEY,
    member INTEGER NOT NULL REFERENCES members,
    -- Set for a browser's.
    expires_at INTEGER
  ) STRICT;
`;
