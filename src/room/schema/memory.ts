/** Search, vectors, notes, and the causes of events. The triggers are plain SQL, so any SQLite can write the file. */
export const memorySchema = `
  -- Messages whose entry in the index is missing or out of date. A search reads these whole.
  CREATE TABLE unindexed (message INTEGER PRIMARY KEY) STRICT;
  INSERT INTO unindexed SELECT id FROM messages;

  CREATE VIRTUAL TABLE message_terms USING fts5(terms, content = '', contentless_delete = 1, detail = none, tokenize = ascii);
  -- Every word in the index, and an index of that, to find the words that contain a piece of text.
  CREATE TABLE words (id INTEGER PRIMARY KEY, word TEXT NOT NULL UNIQUE) STRICT;
  CREATE VIRTUAL TABLE word_parts USING fts5(
    word, content = words, content_rowid = id, detail = none, columnsize = 0, tokenize = 'trigram case_sensitive 1'
  );

  CREATE TABLE vectors (
    -- The endpoint's model, or empty for a caller's own vectors.
    model TEXT NOT NULL,
    message INTEGER NOT NULL,
    -- 32-bit floats, scaled to length 1.
    vector BLOB NOT NULL,
    UNIQUE (model, message)
  ) STRICT;
  CREATE INDEX vectors_by_message ON vectors (message);

  CREATE TRIGGER index_added AFTER INSERT ON messages BEGIN
    INSERT OR IGNORE INTO unindexed VALUES (new.id);
  END;
  CREATE TRIGGER index_changed AFTER UPDATE OF text, channel ON messages BEGIN
    INSERT OR IGNORE INTO unindexed VALUES (new.id);
    DELETE FROM vectors WHERE message = new.id AND new.text != old.text;
  END;
  CREATE TRIGGER index_removed AFTER DELETE ON messages BEGIN
    INSERT OR IGNORE INTO unindexed VALUES (old.id);
    DELETE FROM vectors WHERE message = old.id;
  END;

  CREATE TABLE notes (
    key TEXT PRIMARY KEY,
    text TEXT NOT NULL,
    author INTEGER NOT NULL REFERENCES members,
    at INTEGER NOT NULL,
    is_pinned INTEGER NOT NULL
  ) STRICT;

  -- The message that a member acts on, from the event after this one until its next row. Null for none.
  CREATE TABLE causes (
    member INTEGER NOT NULL REFERENCES members,
    after_event INTEGER NOT NULL,
    message INTEGER,
    PRIMARY KEY (member, after_event)
  ) STRICT, WITHOUT ROWID;
`;
