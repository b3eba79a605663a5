// Machines that have joined. Each belongs to one person, and the paths of its checkouts start with "HOST:".

export const machinesSchema = `
  CREATE TABLE machines (
    person INTEGER PRIMARY KEY REFERENCES members,
    host TEXT NOT NULL UNIQUE,
    -- The one server process that speaks for it.
    session TEXT NOT NULL,
    -- Its last batch of calls that changed something, with the answers, in case they were lost on the way.
    batch INTEGER NOT NULL DEFAULT 0,
    answers TEXT NOT NULL DEFAULT '[]',
    -- JSON: the workers that it says it would host.
    offers TEXT NOT NULL DEFAULT '[]'
  ) STRICT;

  -- Workers that a coordinator waits for a machine to start.
  CREATE TABLE orders (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    person INTEGER NOT NULL REFERENCES machines,
    terms TEXT NOT NULL,
    refusal TEXT
  ) STRICT;
`;
