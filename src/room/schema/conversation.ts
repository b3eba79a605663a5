export const conversationSchema = `
  CREATE TABLE channels (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    -- Null for a direct conversation, which goes by its two members, and once it is deleted.
    name TEXT UNIQUE,
    kind TEXT NOT NULL,
    topic TEXT NOT NULL DEFAULT '',
    owner INTEGER NOT NULL REFERENCES members,
    is_archived INTEGER NOT NULL DEFAULT 0,
    -- The repository that it was made for.
    project TEXT UNIQUE,
    first INTEGER REFERENCES members,
    second INTEGER REFERENCES members,
    UNIQUE (first, second)
  ) STRICT;
  INSERT INTO channels (id, name, kind, owner) VALUES (1, 'general', 'public', 1);

  CREATE VIEW channel_names AS SELECT id, coalesce(
    name,
    '@' || (SELECT name FROM members WHERE id = first) || '+' || (SELECT name FROM members WHERE id = second),
    'deleted') AS name FROM channels;

  CREATE TABLE channel_members (
    channel INTEGER NOT NULL REFERENCES channels,
    member INTEGER NOT NULL REFERENCES members,
    is_muted INTEGER NOT NULL DEFAULT 0,
    -- Messages up to this id do not count as unread.
    read_to INTEGER NOT NULL,
    PRIMARY KEY (channel, member)
  ) STRICT, WITHOUT ROWID;
  INSERT INTO channel_members (channel, member, read_to)
    SELECT 1, id, coalesce(
      (SELECT min(message) - 1 FROM receipts WHERE member = members.id AND state IN ('queued', 'typed', 'failed')),
      (SELECT max(id) FROM messages), 0) FROM members WHERE kind != 'system';

  -- The room's last message when the member left, until it is back.
  CREATE TABLE absences (member INTEGER PRIMARY KEY REFERENCES members, after INTEGER NOT NULL) STRICT;

  ALTER TABLE messages DROP COLUMN channel;
  ALTER TABLE messages ADD COLUMN channel INTEGER NOT NULL DEFAULT 1;
  -- The message that began the thread. Null for one that answers none.
  ALTER TABLE messages ADD COLUMN thread INTEGER;
  ALTER TABLE messages ADD COLUMN replies INTEGER NOT NULL DEFAULT 0;
  -- It names nobody in particular, so a member who was away has missed it.
  ALTER TABLE messages ADD COLUMN is_for_all INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE messages ADD COLUMN edited_at INTEGER;
  ALTER TABLE messages ADD COLUMN deleted_at INTEGER;
  ALTER TABLE messages ADD COLUMN deleted_by INTEGER;
  CREATE INDEX messages_by_reply ON messages (reply_to) WHERE reply_to IS NOT NULL;
  WITH RECURSIVE rooted (id, root) AS (
    SELECT id, id FROM messages WHERE reply_to IS NULL
    UNION ALL SELECT m.id, root FROM messages m JOIN rooted ON m.reply_to = rooted.id)
  UPDATE messages SET thread = root FROM rooted WHERE rooted.id = messages.id AND root != messages.id;
  DROP INDEX messages_by_reply;
  CREATE INDEX messages_by_channel ON messages (channel, id);
  CREATE INDEX messages_by_thread ON messages (thread, id) WHERE thread IS NOT NULL;
  UPDATE messages SET replies = (SELECT count(*) FROM messages r WHERE r.thread = messages.id AND r.kind != 'answer')
    WHERE id IN (SELECT thread FROM messages WHERE thread IS NOT NULL);

  CREATE TABLE follows (
    thread INTEGER NOT NULL REFERENCES messages,
    member INTEGER NOT NULL REFERENCES members,
    -- 0 once the member has left the thread.
    is_following INTEGER NOT NULL,
    PRIMARY KEY (thread, member)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE former_texts (message INTEGER NOT NULL REFERENCES messages, at INTEGER NOT NULL, text TEXT NOT NULL) STRICT;
  CREATE INDEX former_texts_by_message ON former_texts (message);

  CREATE TABLE reactions (
    message INTEGER NOT NULL REFERENCES messages,
    emoji TEXT NOT NULL,
    member INTEGER NOT NULL REFERENCES members,
    UNIQUE (message, emoji, member)
  ) STRICT;

  CREATE TABLE attachments (
    message INTEGER NOT NULL REFERENCES messages,
    name TEXT NOT NULL,
    -- Its name in the room's folder of attachments: the hash of its content, and the extension of \`name\`.
    file TEXT NOT NULL,
    bytes INTEGER NOT NULL
  ) STRICT;
  CREATE INDEX attachments_by_message ON attachments (message);
  CREATE INDEX attachments_by_file ON attachments (file);

  ALTER TABLE receipts ADD COLUMN cause TEXT NOT NULL DEFAULT 'channel';
  -- Its place in the inbox: 0 from the operator, 1 a mention, 2 another reason to wake, 3 the rest.
  ALTER TABLE receipts ADD COLUMN rank INTEGER NOT NULL DEFAULT 3;
  UPDATE receipts SET cause = iif(urgency = 'quiet', 'channel', 'named'),
      rank = iif((SELECT author FROM messages WHERE id = message) = 1, 0, iif(urgency = 'quiet', 3, 1))
    WHERE state IN ('queued', 'typed', 'failed');
  DROP INDEX unread;
  -- The columns after \`message\` let a backlog be counted from the index alone.
  CREATE INDEX unread ON receipts (member, rank, message, state, is_handed, cause)
    WHERE state IN ('queued', 'typed', 'failed');
  CREATE INDEX waking ON receipts (member, message, state, is_handed, urgency, wakes, chain)
    WHERE state IN ('queued', 'typed', 'failed') AND urgency != 'quiet';
  CREATE INDEX handed ON receipts (member, message) WHERE is_handed;

  -- Who may read the channel may know of the event.
  ALTER TABLE events ADD COLUMN channel INTEGER NOT NULL DEFAULT 1;
  CREATE INDEX events_by_channel ON events (channel, id) WHERE type != 'receipt';
  CREATE INDEX message_events ON events (message) WHERE type = 'message';
`;
