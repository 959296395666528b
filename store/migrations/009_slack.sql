-- +goose Up
CREATE TABLE slack_link (
    id        INTEGER PRIMARY KEY CHECK (id = 1),
    bot       TEXT REFERENCES bots ON DELETE SET NULL,
    secrets   TEXT NOT NULL, -- the key of the tokens, which are elsewhere
    team      TEXT NOT NULL,
    team_name TEXT NOT NULL,
    self      TEXT NOT NULL,
    self_name TEXT NOT NULL
) STRICT;

-- The allowlist, and the last few users who were refused.
CREATE TABLE slack_users (
    id      TEXT PRIMARY KEY,
    name    TEXT NOT NULL,
    allowed INTEGER NOT NULL
) STRICT;

-- The Slack messages that have been taken, so that a retry is known.
CREATE TABLE slack_seen (
    channel TEXT NOT NULL,
    ts      TEXT NOT NULL,
    created INTEGER NOT NULL,
    PRIMARY KEY (channel, ts)
) STRICT, WITHOUT ROWID;
CREATE INDEX slack_seen_by_age ON slack_seen (created);

CREATE TABLE slack_threads (
    thread  TEXT PRIMARY KEY REFERENCES threads ON DELETE CASCADE,
    channel TEXT NOT NULL,
    root    TEXT NOT NULL,
    settled INTEGER NOT NULL DEFAULT 0, -- the last Turn whose end has been dealt with
    asked   INTEGER NOT NULL DEFAULT 0  -- the last Turn of which Slack was told that it waits
) STRICT;
CREATE INDEX slack_threads_of_root ON slack_threads (channel, root);

-- The Chains whose answers go to Slack.
CREATE TABLE slack_chains (
    id     INTEGER PRIMARY KEY REFERENCES messages ON DELETE CASCADE,
    thread TEXT NOT NULL REFERENCES slack_threads ON DELETE CASCADE
) STRICT;
CREATE INDEX slack_chains_of_thread ON slack_chains (thread);

-- What a Turn has posted by the tool, so that neither a retry nor its answer repeats it.
CREATE TABLE slack_replies (
    turn   INTEGER NOT NULL REFERENCES turns ON DELETE CASCADE,
    thread TEXT NOT NULL,
    digest TEXT NOT NULL,
    PRIMARY KEY (turn, thread, digest)
) STRICT, WITHOUT ROWID;

CREATE TABLE slack_posts (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    channel TEXT NOT NULL,
    root    TEXT NOT NULL,
    created INTEGER NOT NULL,
    problem TEXT NOT NULL DEFAULT '', -- why it was set aside
    parts   TEXT NOT NULL -- a JSON array of those still to be sent
) STRICT;
