-- +goose Up
-- A Chain goes by the id of the Message that it stems from. In a Message, 0 stands for its own id.
ALTER TABLE messages ADD COLUMN chain INTEGER NOT NULL DEFAULT 0;
ALTER TABLE messages ADD COLUMN parked INTEGER NOT NULL DEFAULT 0; -- until its Chain goes on
ALTER TABLE messages ADD COLUMN sender_name TEXT NOT NULL DEFAULT '';
ALTER TABLE entries ADD COLUMN sender_name TEXT NOT NULL DEFAULT '';
ALTER TABLE turns ADD COLUMN chain INTEGER NOT NULL DEFAULT 0;
ALTER TABLE requests ADD COLUMN about INTEGER NOT NULL DEFAULT 0; -- the id of a Chain or a Schedule
ALTER TABLE bots ADD COLUMN tools_off INTEGER NOT NULL DEFAULT 0; -- a set of bits
ALTER TABLE bots ADD COLUMN memory TEXT NOT NULL DEFAULT '';

-- A Chain has a row from its first mail or Worker.
CREATE TABLE chains (
    id        INTEGER PRIMARY KEY,
    thread    TEXT REFERENCES threads ON DELETE SET NULL,
    bot_name  TEXT NOT NULL,
    title     TEXT NOT NULL,
    state     TEXT NOT NULL DEFAULT 'open',
    mails     INTEGER NOT NULL DEFAULT 0,
    granted   INTEGER NOT NULL DEFAULT 0, -- the mails that had passed when the person last let it go on
    delegated INTEGER NOT NULL DEFAULT 0,
    updated   INTEGER NOT NULL
) STRICT;
CREATE INDEX chains_of_thread ON chains (thread);

-- Mail from a Thread to a Bot goes to the one Thread of that Bot with which it has corresponded.
CREATE TABLE correspondents (
    thread TEXT NOT NULL REFERENCES threads ON DELETE CASCADE,
    peer   TEXT NOT NULL REFERENCES threads ON DELETE CASCADE,
    PRIMARY KEY (thread, peer)
) STRICT, WITHOUT ROWID;
CREATE INDEX correspondents_of_peer ON correspondents (peer);

-- What a Thread has sent or spawned since it last finished a Turn, so that a retry does nothing twice.
CREATE TABLE receipts (
    thread TEXT NOT NULL REFERENCES threads ON DELETE CASCADE,
    key    TEXT NOT NULL,
    result TEXT NOT NULL,
    PRIMARY KEY (thread, key)
) STRICT, WITHOUT ROWID;

CREATE TABLE projects (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    lead      TEXT NOT NULL REFERENCES bots ON DELETE CASCADE,
    name      TEXT NOT NULL,
    completed INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX projects_of_lead ON projects (lead);

-- A Worker is a Bot with one Thread. Its lead is the Bot at the top of its tree.
CREATE TABLE workers (
    bot           TEXT PRIMARY KEY REFERENCES bots ON DELETE CASCADE,
    thread        TEXT NOT NULL UNIQUE REFERENCES threads ON DELETE CASCADE,
    parent        TEXT NOT NULL,
    parent_thread TEXT NOT NULL,
    lead          TEXT NOT NULL,
    project       INTEGER NOT NULL,
    chain         INTEGER NOT NULL,
    depth         INTEGER NOT NULL,
    state         TEXT NOT NULL DEFAULT 'working',
    repository    TEXT NOT NULL,
    worktree      TEXT NOT NULL,
    branch        TEXT NOT NULL
) STRICT;
CREATE INDEX workers_of_parent ON workers (parent_thread, state);
CREATE INDEX workers_of_lead ON workers (lead);
CREATE INDEX workers_working ON workers (chain) WHERE state = 'working';
-- Asking again for a Worker that has failed or was stopped is no retry: its parent would wait for ever.
-- +goose StatementBegin
CREATE TRIGGER workers_given_up AFTER UPDATE OF state ON workers WHEN new.state IN ('failed', 'stopped') BEGIN
    DELETE FROM receipts WHERE result = new.thread;
END;
-- +goose StatementEnd
ALTER TABLE threads ADD COLUMN status TEXT NOT NULL DEFAULT '';

CREATE TABLE actions (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    lead     TEXT NOT NULL REFERENCES bots ON DELETE CASCADE,
    bot_name TEXT NOT NULL,
    created  INTEGER NOT NULL,
    action   TEXT NOT NULL,
    reason   TEXT NOT NULL
) STRICT;
CREATE INDEX actions_of_lead ON actions (lead);

-- A Worker's use counts for its lead. Rows outlive their Bots, so that deleting one does not lift the daily cap.
CREATE TABLE spending (
    day      TEXT NOT NULL,
    bot      TEXT NOT NULL,
    chain    INTEGER NOT NULL,
    bot_name TEXT NOT NULL,
    tokens   INTEGER NOT NULL,
    cost     REAL NOT NULL,
    PRIMARY KEY (day, bot, chain)
) STRICT, WITHOUT ROWID;
CREATE INDEX spending_of_chain ON spending (chain);
