-- +goose Up

ALTER TABLE threads ADD COLUMN pinned INTEGER NOT NULL DEFAULT 0;
ALTER TABLE threads ADD COLUMN archived INTEGER NOT NULL DEFAULT 0;
CREATE INDEX threads_pinned ON threads (bot) WHERE pinned;
CREATE INDEX threads_archived ON threads (bot, updated) WHERE archived;

-- Whether the title is only the start of the first Message, which the Agent may improve on.
ALTER TABLE threads ADD COLUMN title_guessed INTEGER NOT NULL DEFAULT 0;

-- The last Turn that the person has read. Those after it are news.
ALTER TABLE threads ADD COLUMN read_turn INTEGER NOT NULL DEFAULT 0;
UPDATE threads SET read_turn = coalesce((SELECT max(id) FROM turns WHERE thread = threads.id), 0) - unread;

-- A JSON array with what the Agent says about each of the options.
ALTER TABLE requests ADD COLUMN option_notes TEXT NOT NULL DEFAULT 'null';
