-- +goose Up
-- The Agent that goes on when a Bot's own is at a usage limit or down.
ALTER TABLE bots ADD COLUMN stand_in TEXT NOT NULL DEFAULT ''; -- a JSON object, or empty for none

-- The Agent that answers in a Thread in place of its Bot's own, and until when. Zero is as soon as the Thread rests.
ALTER TABLE threads ADD COLUMN substitute TEXT NOT NULL DEFAULT ''; -- a JSON object, or empty for none
ALTER TABLE threads ADD COLUMN substitute_until INTEGER NOT NULL DEFAULT 0;
CREATE INDEX threads_substituted ON threads (substitute_until) WHERE substitute != '';

-- The name of the Agent that last answered, until the Thread has said that another does now.
ALTER TABLE threads ADD COLUMN last_answerer TEXT NOT NULL DEFAULT '';

-- Whether the provider has refused the conversation as too large, so that the model's stated window is not believed.
ALTER TABLE threads ADD COLUMN cramped INTEGER NOT NULL DEFAULT 0;

-- The Native Session of an Agent that has left a Thread, in case it comes back. The columns are those of threads.
CREATE TABLE left_sessions (
    thread            TEXT NOT NULL REFERENCES threads ON DELETE CASCADE,
    owner             TEXT NOT NULL,
    folder            TEXT NOT NULL,
    native_session    TEXT NOT NULL,
    native_in_sandbox INTEGER NOT NULL,
    untold            INTEGER NOT NULL,
    reported_input    INTEGER NOT NULL,
    reported_output   INTEGER NOT NULL,
    reported_cached   INTEGER NOT NULL,
    reported_cost     REAL,
    PRIMARY KEY (thread, owner)
) STRICT, WITHOUT ROWID;

-- The context window that an Agent last reported for a model.
CREATE TABLE model_windows (
    agent  TEXT NOT NULL,
    model  TEXT NOT NULL,
    tokens INTEGER NOT NULL,
    PRIMARY KEY (agent, model)
) STRICT, WITHOUT ROWID;

-- A note is kept for recaps. This is the Entry that it went with, or 0 while it waits.
ALTER TABLE notes ADD COLUMN told_with INTEGER NOT NULL DEFAULT 0;
