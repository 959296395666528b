-- +goose Up

-- What the Turns that the person took no part in have used. Its tokens are those that were not read from a cache.
CREATE TABLE unattended (
    day    TEXT PRIMARY KEY,
    turns  INTEGER NOT NULL,
    tokens INTEGER NOT NULL,
    cost   REAL NOT NULL
) STRICT, WITHOUT ROWID;
ALTER TABLE threads ADD COLUMN reported_cached INTEGER NOT NULL DEFAULT 0;

-- Zero was the default, and meant no cap. A setting that is not stored has today's default.
UPDATE settings SET value = json_remove(value, '$.daily_cost') WHERE value ->> 'daily_cost' = 0;
UPDATE settings SET value = json_remove(value, '$.daily_tokens') WHERE value ->> 'daily_tokens' = 0;

-- A Chain counts its Workers as it does its mails. One past the limit is parked, with all that is sent to it.
ALTER TABLE chains ADD COLUMN workers INTEGER NOT NULL DEFAULT 0;
ALTER TABLE chains ADD COLUMN workers_granted INTEGER NOT NULL DEFAULT 0;
UPDATE chains SET workers = (SELECT count(*) FROM workers WHERE chain = chains.id);
UPDATE chains SET workers_granted = workers;
ALTER TABLE workers ADD COLUMN parked INTEGER NOT NULL DEFAULT 0;
-- +goose StatementBegin
CREATE TRIGGER worker_unparked AFTER UPDATE OF parked ON workers WHEN old.parked AND NOT new.parked BEGIN
    UPDATE messages SET parked = 0 WHERE thread = new.thread AND turn = 0;
END;
-- +goose StatementEnd
-- +goose StatementBegin
CREATE TRIGGER parked_worker_stopped AFTER UPDATE OF state ON workers WHEN new.parked AND new.state != 'working' BEGIN
    UPDATE workers SET parked = 0 WHERE bot = new.bot;
END;
-- +goose StatementEnd

-- A run that a Bot has asked for at once stays in that Bot's Chain. A Schedule keeps that for its first run.
ALTER TABLE runs ADD COLUMN chain INTEGER NOT NULL DEFAULT 0;
ALTER TABLE schedules ADD COLUMN chain INTEGER NOT NULL DEFAULT 0;
-- The most Turns a day of a Schedule that a Bot has added, until the person has approved it.
ALTER TABLE schedules ADD COLUMN unapproved_turns INTEGER NOT NULL DEFAULT 0;

-- How many of its runs' Threads a Schedule keeps, and 0 for all. A Thread names the Schedule that it was opened for.
ALTER TABLE schedules ADD COLUMN keep INTEGER NOT NULL DEFAULT 0;
ALTER TABLE threads ADD COLUMN schedule INTEGER REFERENCES schedules ON DELETE SET NULL;
CREATE INDEX threads_of_schedule ON threads (schedule) WHERE schedule IS NOT NULL;
-- The history of runs is short, so older Threads are known by the name on their first Message.
UPDATE threads SET schedule = (
    SELECT schedules.id FROM schedules JOIN entries ON entries.id = (SELECT min(id) FROM entries WHERE thread = threads.id)
    WHERE schedules.bot = threads.bot AND NOT one_thread AND sender = 'schedule' AND sender_name = name
    GROUP BY name HAVING count(*) = 1);

-- A picture that a tool returned is kept with the frames, and is one of them if it is the same. Returned is its place
-- among the call's pictures, or 0, and replayed says whether it is part of the replay.
ALTER TABLE frames ADD COLUMN returned INTEGER NOT NULL DEFAULT 0;
ALTER TABLE frames ADD COLUMN replayed INTEGER NOT NULL DEFAULT 1;
ALTER TABLE frames ADD COLUMN media_type TEXT NOT NULL DEFAULT 'image/png';

-- A Worker's copy of a repository. It outlives the Worker for as long as it holds anything.
CREATE TABLE checkouts (
    path        TEXT PRIMARY KEY,
    worker_name TEXT NOT NULL,
    lead_name   TEXT NOT NULL,
    repository  TEXT NOT NULL,
    source      TEXT NOT NULL,
    branch      TEXT NOT NULL,
    base        TEXT NOT NULL DEFAULT '',
    pin         TEXT NOT NULL DEFAULT '',
    delivered   TEXT NOT NULL DEFAULT '',
    delivered_as TEXT NOT NULL DEFAULT '',
    unfilled    TEXT NOT NULL DEFAULT 'null', -- a JSON array of paths
    state       TEXT NOT NULL,
    adopted     INTEGER NOT NULL DEFAULT 0,
    size        INTEGER NOT NULL DEFAULT 0,
    updated     INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX workers_of_checkout ON workers (worktree) WHERE worktree != '';
INSERT OR IGNORE INTO checkouts (path, worker_name, lead_name, repository, source, branch, state, adopted)
SELECT worktree, name, coalesce((SELECT name FROM bots WHERE id = lead), ''), repository, repository, branch, 'used', 1
FROM workers JOIN bots ON bots.id = bot WHERE worktree != '';

-- A Turn that was ended while it waited for its Workers. Their results resume it.
ALTER TABLE turns ADD COLUMN gave_way INTEGER NOT NULL DEFAULT 0;

-- How many single runs a Bot has scheduled on a day without asking. Their Schedules are soon gone.
CREATE TABLE single_runs (
    bot   TEXT PRIMARY KEY REFERENCES bots ON DELETE CASCADE,
    day   TEXT NOT NULL,
    count INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- What was copied out of a Thread goes with it. The Request of a Chain that still holds work back moves to that work.
ALTER TABLE actions ADD COLUMN thread TEXT REFERENCES threads ON DELETE CASCADE;
CREATE INDEX actions_of_thread ON actions (thread);
UPDATE chains SET title = '' WHERE thread IS NULL;
-- +goose StatementBegin
CREATE TRIGGER thread_leaves_chains BEFORE DELETE ON threads BEGIN
    UPDATE chains SET title = '' WHERE thread = old.id;
    UPDATE requests SET thread = coalesce((SELECT thread FROM messages
        WHERE turn = 0 AND parked AND chain = requests.about AND thread != old.id LIMIT 1), thread)
    WHERE thread = old.id AND kind = 'chain';
END;
-- +goose StatementEnd
