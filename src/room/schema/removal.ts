export const removalSchema = `
  -- It never comes back, and gives its name up to whoever asks for it.
  ALTER TABLE members ADD COLUMN is_removed INTEGER NOT NULL DEFAULT 0;
`;
