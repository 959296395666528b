-- +goose Up
-- A sender is empty for the person.
ALTER TABLE messages ADD COLUMN sender TEXT NOT NULL DEFAULT '';
ALTER TABLE entries ADD COLUMN sender TEXT NOT NULL DEFAULT '';

-- A frame of a replay belongs to the tool call that it shows. Its file is under the replays folder.
CREATE TABLE frames (
    id    INTEGER PRIMARY KEY AUTOINCREMENT,
    entry INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
    taken INTEGER NOT NULL,
    size  INTEGER NOT NULL,
    marks TEXT NOT NULL, -- a JSON array of points
    file  TEXT NOT NULL
) STRICT;
CREATE INDEX frames_of_entry ON frames (entry);
