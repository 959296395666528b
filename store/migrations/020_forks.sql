-- +goose Up

-- A place at which an Agent can fork a Native Session, where that knows its Thread up to an Entry. It holds only for
-- that Agent and that folder. A point that the Agent has given for two Entries is repeated, and names neither.
CREATE TABLE fork_points (
    entry          INTEGER PRIMARY KEY REFERENCES entries ON DELETE CASCADE,
    thread         TEXT NOT NULL REFERENCES threads ON DELETE CASCADE,
    agent          TEXT NOT NULL,
    folder         TEXT NOT NULL,
    native_session TEXT NOT NULL,
    point          TEXT NOT NULL,
    repeated       INTEGER NOT NULL
) STRICT;
CREATE INDEX fork_points_of_thread ON fork_points (thread, point);

-- A fork shares the files of its attachments with the Thread that it comes from, since the model knows their paths.
CREATE INDEX attachments_by_file ON attachments (file);

-- A notice that leads to another Thread has that in sender_thread.
CREATE INDEX entries_linking ON entries (sender_thread) WHERE offer = 'open_thread';

-- A fork also shares a checkout, which passes to it when the Thread that has it is deleted.
-- +goose StatementBegin
CREATE TRIGGER thread_leaves_forks BEFORE DELETE ON threads BEGIN
    UPDATE entries SET offer = '', sender_thread = '' WHERE offer = 'open_thread' AND sender_thread = old.id;
    UPDATE checkouts SET thread = (SELECT id FROM threads
        WHERE bot = old.bot AND id != old.id AND instr(folder || '/', checkouts.path || '/') = 1
        ORDER BY updated DESC LIMIT 1)
    WHERE thread = old.id;
END;
-- +goose StatementEnd

-- A Native Session that was opened in a terminal, until what was said there has become Entries of that Turn.
CREATE TABLE loans (
    thread         TEXT PRIMARY KEY REFERENCES threads ON DELETE CASCADE,
    turn           INTEGER NOT NULL,
    agent          TEXT NOT NULL,
    native_session TEXT NOT NULL,
    known          TEXT NOT NULL -- a JSON array with a digest of each Message that it had before
) STRICT;
