-- +goose Up
-- An empty selection falls back from the Thread to its Bot, and from there to the Agent's own default.
ALTER TABLE bots ADD COLUMN mode TEXT NOT NULL DEFAULT '';
ALTER TABLE bots ADD COLUMN effort TEXT NOT NULL DEFAULT '';
ALTER TABLE bots ADD COLUMN trust TEXT NOT NULL DEFAULT '';
ALTER TABLE threads ADD COLUMN own_model TEXT NOT NULL DEFAULT '';
ALTER TABLE threads ADD COLUMN own_mode TEXT NOT NULL DEFAULT '';
ALTER TABLE threads ADD COLUMN own_effort TEXT NOT NULL DEFAULT '';
ALTER TABLE threads ADD COLUMN own_trust TEXT NOT NULL DEFAULT '';
ALTER TABLE threads ADD COLUMN more_folders TEXT NOT NULL DEFAULT 'null'; -- a JSON array of strings

-- When the usage limit that ended the last Turn is lifted, and whether the Bot is to carry on then.
ALTER TABLE threads ADD COLUMN limit_reset INTEGER NOT NULL DEFAULT 0;
ALTER TABLE threads ADD COLUMN carry_on INTEGER NOT NULL DEFAULT 0;
CREATE INDEX threads_carrying_on ON threads (limit_reset) WHERE carry_on;

ALTER TABLE requests ADD COLUMN freeform INTEGER NOT NULL DEFAULT 0;
ALTER TABLE requests ADD COLUMN multiple INTEGER NOT NULL DEFAULT 0;
ALTER TABLE requests ADD COLUMN secret INTEGER NOT NULL DEFAULT 0;
ALTER TABLE requests ADD COLUMN command TEXT NOT NULL DEFAULT '';
ALTER TABLE requests ADD COLUMN diff TEXT NOT NULL DEFAULT '';

CREATE TABLE agents (
    id      TEXT PRIMARY KEY COLLATE NOCASE,
    command TEXT NOT NULL DEFAULT 'null', -- a JSON array, for an ACP program that the person has added
    status  TEXT NOT NULL DEFAULT ''      -- the JSON of its last probe
) STRICT;
