-- +goose Up
CREATE TABLE schedules (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    bot        TEXT NOT NULL REFERENCES bots ON DELETE CASCADE,
    name       TEXT NOT NULL,
    at         INTEGER NOT NULL,
    every      INTEGER NOT NULL, -- in nanoseconds
    cron       TEXT NOT NULL,
    zone       TEXT NOT NULL,
    next       INTEGER NOT NULL, -- 0 when no run is left
    paused_by  TEXT NOT NULL DEFAULT '',
    one_thread INTEGER NOT NULL,
    thread     TEXT REFERENCES threads ON DELETE SET NULL,
    command    TEXT NOT NULL,
    folder     TEXT NOT NULL,
    -- The Request to approve the command. However that ends without approval, it takes the Schedule along.
    request    INTEGER REFERENCES requests ON DELETE CASCADE,
    digest     TEXT NOT NULL DEFAULT '', -- what the check found for the last run that was done
    text       TEXT NOT NULL
) STRICT;
CREATE INDEX schedules_of_bot ON schedules (bot);
CREATE INDEX schedules_of_thread ON schedules (thread);
CREATE INDEX schedules_of_request ON schedules (request);

CREATE TABLE runs (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    schedule INTEGER NOT NULL REFERENCES schedules ON DELETE CASCADE,
    state    TEXT NOT NULL,
    due      INTEGER NOT NULL,
    count    INTEGER NOT NULL,
    manual   INTEGER NOT NULL,
    wake     INTEGER NOT NULL,
    started  INTEGER NOT NULL DEFAULT 0,
    finished INTEGER NOT NULL DEFAULT 0,
    attempts INTEGER NOT NULL DEFAULT 0,
    thread   TEXT REFERENCES threads ON DELETE SET NULL,
    message  INTEGER NOT NULL DEFAULT 0,
    turn     INTEGER NOT NULL DEFAULT 0,
    unseen   INTEGER NOT NULL,
    digest   TEXT NOT NULL DEFAULT '',
    note     TEXT NOT NULL,
    text     TEXT NOT NULL DEFAULT '' -- of its Message, for as long as it may be tried again
) STRICT;
CREATE INDEX runs_of_schedule ON runs (schedule, id);
CREATE INDEX runs_of_thread ON runs (thread);
CREATE INDEX runs_open ON runs (id) WHERE state IN ('due', 'queued', 'running');
CREATE INDEX runs_unseen ON runs (schedule) WHERE unseen;
