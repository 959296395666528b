-- +goose Up

-- What became of one folder during a Turn. Before and after name snapshots, which are in the folder "changes".
CREATE TABLE changes (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    turn    INTEGER NOT NULL REFERENCES turns ON DELETE CASCADE,
    folder  TEXT NOT NULL,
    state   TEXT NOT NULL,
    before  BLOB NOT NULL,
    after   BLOB NOT NULL DEFAULT x'',
    head    INTEGER NOT NULL, -- differs once the HEAD of its repository has moved
    touched INTEGER NOT NULL,
    problem TEXT NOT NULL
) STRICT;
CREATE INDEX changes_of_turn ON changes (turn);
CREATE INDEX changes_open ON changes (id) WHERE state = 'open';

CREATE TABLE changed_files (
    change       INTEGER NOT NULL REFERENCES changes ON DELETE CASCADE,
    path         TEXT NOT NULL,
    old_path     TEXT NOT NULL,
    status       TEXT NOT NULL,
    added        INTEGER NOT NULL,
    removed      INTEGER NOT NULL,
    form         TEXT NOT NULL,
    ignored      INTEGER NOT NULL,
    author       TEXT NOT NULL,
    before       BLOB NOT NULL,
    after        BLOB NOT NULL,
    undone       INTEGER NOT NULL DEFAULT 0,
    undone_hunks TEXT NOT NULL DEFAULT 'null', -- a JSON array of numbers
    PRIMARY KEY (change, path)
) STRICT, WITHOUT ROWID;

-- What an undo has done to each path, until that is redone. The steps of one undo share a batch.
CREATE TABLE undo_steps (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    change  INTEGER NOT NULL REFERENCES changes ON DELETE CASCADE,
    batch   TEXT NOT NULL,
    created INTEGER NOT NULL,
    path    TEXT NOT NULL,
    before  BLOB NOT NULL,
    after   BLOB NOT NULL,
    UNIQUE (change, batch, path)
) STRICT;

-- What a Bot is told along with its next Message.
CREATE TABLE notes (
    id     INTEGER PRIMARY KEY AUTOINCREMENT,
    thread TEXT NOT NULL REFERENCES threads ON DELETE CASCADE,
    text   TEXT NOT NULL
) STRICT;
CREATE INDEX notes_of_thread ON notes (thread);

-- Digests of what git would run in a folder, from before any Bot worked there or as the person last accepted it.
CREATE TABLE trusted_hooks (
    folder  TEXT PRIMARY KEY,
    digests TEXT NOT NULL -- a JSON object, by path
) STRICT;

-- What a Chain's receipt has beyond Entries: the person's decisions, and the sites that a Bot was on.
CREATE TABLE deeds (
    id      INTEGER PRIMARY KEY,
    turn    INTEGER NOT NULL REFERENCES turns ON DELETE CASCADE,
    created INTEGER NOT NULL,
    kind    TEXT NOT NULL,
    text    TEXT NOT NULL
) STRICT;
CREATE INDEX deeds_of_turn ON deeds (turn);
CREATE INDEX turns_of_chain ON turns (chain);
ALTER TABLE turns ADD COLUMN tokens INTEGER NOT NULL DEFAULT 0;
ALTER TABLE turns ADD COLUMN cost REAL NOT NULL DEFAULT 0;

-- The Thread of the Worker that a result is from.
ALTER TABLE messages ADD COLUMN sender_thread TEXT NOT NULL DEFAULT '';
ALTER TABLE entries ADD COLUMN sender_thread TEXT NOT NULL DEFAULT '';

-- The Thread that works apart in a checkout, which is then no Worker's.
ALTER TABLE checkouts ADD COLUMN thread TEXT REFERENCES threads ON DELETE SET NULL;
CREATE INDEX checkouts_of_thread ON checkouts (thread) WHERE thread IS NOT NULL;
