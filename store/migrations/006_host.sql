-- +goose Up
ALTER TABLE bots ADD COLUMN host_tools INTEGER NOT NULL DEFAULT 0;

-- A Request of an MCP client has no Thread, and the client's name in place of a Bot's. The column is replaced and
-- not the table, whose end would take Schedules along.
ALTER TABLE requests RENAME COLUMN thread TO old_thread;
ALTER TABLE requests ADD COLUMN thread TEXT REFERENCES threads ON DELETE CASCADE;
UPDATE requests SET thread = old_thread;
DROP INDEX requests_of_thread;
ALTER TABLE requests DROP COLUMN old_thread;
CREATE INDEX requests_of_thread ON requests (thread);
ALTER TABLE requests ADD COLUMN client TEXT NOT NULL DEFAULT '';

CREATE TABLE host_settings (
    id    INTEGER PRIMARY KEY CHECK (id = 1),
    value TEXT NOT NULL -- a JSON object
) STRICT;

CREATE TABLE host_activity (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    created INTEGER NOT NULL,
    client  TEXT NOT NULL,
    tool    TEXT NOT NULL,
    state   TEXT NOT NULL,
    summary TEXT NOT NULL,
    note    TEXT NOT NULL
) STRICT;
