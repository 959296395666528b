-- +goose Up
-- Times are Unix milliseconds. Long text comes last in a row, so that reading the other columns skips it.

CREATE TABLE bots (
    id            TEXT PRIMARY KEY,
    name          TEXT NOT NULL,
    name_key      TEXT NOT NULL UNIQUE, -- the name without differences of case or spacing
    agent         TEXT NOT NULL,
    model         TEXT NOT NULL,
    folder        TEXT NOT NULL,
    avatar        TEXT NOT NULL,
    pinned        INTEGER NOT NULL,
    hide_thinking INTEGER NOT NULL,
    hide_tools    INTEGER NOT NULL,
    created       INTEGER NOT NULL,
    instructions  TEXT NOT NULL,
    picture       BLOB -- a PNG that takes the place of the drawn avatar
) STRICT;

CREATE TABLE threads (
    id             TEXT PRIMARY KEY,
    bot            TEXT NOT NULL REFERENCES bots ON DELETE CASCADE,
    title          TEXT NOT NULL,
    title_row      INTEGER, -- its row in title_words, which has no other index to delete by
    folder         TEXT NOT NULL,
    native_session TEXT NOT NULL DEFAULT '',
    untold         INTEGER NOT NULL DEFAULT 0, -- the Entry from which the Agent has no record, or 0
    last_line      TEXT NOT NULL DEFAULT '',
    unread         INTEGER NOT NULL DEFAULT 0,
    input_tokens   INTEGER NOT NULL DEFAULT 0,
    output_tokens  INTEGER NOT NULL DEFAULT 0,
    context_tokens INTEGER NOT NULL DEFAULT 0,
    context_window INTEGER NOT NULL DEFAULT 0,
    cost           REAL NOT NULL DEFAULT 0,
    created        INTEGER NOT NULL,
    updated        INTEGER NOT NULL
) STRICT;
CREATE INDEX threads_of_bot ON threads (bot, updated);
CREATE INDEX threads_unread ON threads (bot) WHERE unread;

CREATE TABLE turns (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    thread  TEXT NOT NULL REFERENCES threads ON DELETE CASCADE,
    state   TEXT NOT NULL,
    started INTEGER NOT NULL,
    ended   INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX turns_of_thread ON turns (thread, id);
CREATE INDEX turns_running ON turns (id) WHERE state = 'running';

-- A Message is queued while turn is 0. Delivery moves its text into an Entry.
CREATE TABLE messages (
    id     INTEGER PRIMARY KEY AUTOINCREMENT,
    thread TEXT NOT NULL REFERENCES threads ON DELETE CASCADE,
    turn   INTEGER NOT NULL DEFAULT 0,
    held   INTEGER NOT NULL DEFAULT 0,
    text   TEXT NOT NULL
) STRICT;
CREATE INDEX messages_of_thread ON messages (thread, turn);
CREATE INDEX messages_queued ON messages (id) WHERE turn = 0;

CREATE TABLE entries (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    thread    TEXT NOT NULL REFERENCES threads ON DELETE CASCADE,
    turn      INTEGER NOT NULL,
    kind      TEXT NOT NULL,
    state     TEXT NOT NULL,
    offer     TEXT NOT NULL DEFAULT '',
    created   INTEGER NOT NULL,
    ended     INTEGER NOT NULL DEFAULT 0,
    server    TEXT NOT NULL DEFAULT '',
    subject   TEXT NOT NULL DEFAULT '',
    file      TEXT NOT NULL DEFAULT '',
    added     INTEGER NOT NULL DEFAULT 0,
    removed   INTEGER NOT NULL DEFAULT 0,
    plan      TEXT NOT NULL DEFAULT 'null', -- a JSON array of steps
    text      TEXT NOT NULL,
    arguments TEXT NOT NULL DEFAULT '',
    diff      TEXT NOT NULL DEFAULT '',
    details   TEXT NOT NULL DEFAULT ''
) STRICT;
CREATE INDEX entries_of_thread ON entries (thread, id);
CREATE INDEX entries_of_turn ON entries (turn);

-- Streamed text waits here until its Entry closes, so that an append costs the same however long the Entry is.
CREATE TABLE chunks (
    id    INTEGER PRIMARY KEY,
    entry INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
    text  TEXT NOT NULL
) STRICT;
CREATE INDEX chunks_of_entry ON chunks (entry);

-- A draft's key is the id of its Thread, or of its Bot for a Thread that has not begun.
CREATE TABLE drafts (
    id     INTEGER PRIMARY KEY,
    key    TEXT NOT NULL UNIQUE,
    bot    TEXT NOT NULL REFERENCES bots ON DELETE CASCADE,
    thread TEXT REFERENCES threads ON DELETE CASCADE,
    folder TEXT NOT NULL DEFAULT '',
    cursor INTEGER NOT NULL DEFAULT 0,
    text   TEXT NOT NULL DEFAULT ''
) STRICT;

-- An attachment belongs to a draft, a queued Message or an Entry. Its file is in its Bot's attachment folder.
CREATE TABLE attachments (
    id         TEXT PRIMARY KEY,
    draft      INTEGER REFERENCES drafts ON DELETE CASCADE,
    message    INTEGER REFERENCES messages ON DELETE CASCADE,
    entry      INTEGER REFERENCES entries ON DELETE CASCADE,
    name       TEXT NOT NULL,
    media_type TEXT NOT NULL,
    size       INTEGER NOT NULL,
    file       TEXT NOT NULL
) STRICT;
CREATE INDEX attachments_of_draft ON attachments (draft) WHERE draft IS NOT NULL;
CREATE INDEX attachments_of_message ON attachments (message) WHERE message IS NOT NULL;
CREATE INDEX attachments_of_entry ON attachments (entry) WHERE entry IS NOT NULL;

-- Only open Requests are kept. What became of one is a notice in its Thread.
CREATE TABLE requests (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    thread     TEXT NOT NULL REFERENCES threads ON DELETE CASCADE,
    kind       TEXT NOT NULL,
    created    INTEGER NOT NULL,
    summary    TEXT NOT NULL,
    options    TEXT NOT NULL, -- a JSON array of strings
    suggestion TEXT NOT NULL,
    details    TEXT NOT NULL
) STRICT;
CREATE INDEX requests_of_thread ON requests (thread);

CREATE TABLE settings (
    id    INTEGER PRIMARY KEY CHECK (id = 1),
    value TEXT NOT NULL -- a JSON object
) STRICT;

-- The search indexes get words that words.go has already split and folded. Changing that takes a migration.
CREATE VIRTUAL TABLE entry_words USING fts5 (words, content = '', contentless_delete = 1, tokenize = 'ascii', prefix = '1 2 3');
CREATE VIRTUAL TABLE title_words USING fts5 (words, thread UNINDEXED, tokenize = 'ascii');

-- +goose StatementBegin
CREATE TRIGGER entry_deleted AFTER DELETE ON entries BEGIN
    DELETE FROM entry_words WHERE rowid = old.id;
END;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE TRIGGER thread_deleted AFTER DELETE ON threads BEGIN
    DELETE FROM title_words WHERE rowid = old.title_row;
END;
-- +goose StatementEnd
