-- +goose Up

-- A Group is a row of bots whose id begins with "grp_". It has Threads, drafts and Schedules, and no Agent.
CREATE TABLE members (
    of_group TEXT NOT NULL REFERENCES bots ON DELETE CASCADE,
    bot      TEXT NOT NULL REFERENCES bots ON DELETE CASCADE,
    place    INTEGER NOT NULL, -- the lowest is the lead's
    PRIMARY KEY (of_group, bot)
) STRICT, WITHOUT ROWID;
CREATE INDEX members_of_bot ON members (bot);

-- Each member works in a hidden Thread within the Group's. Heard is the last Entry that its Agent has been told of.
ALTER TABLE threads ADD COLUMN within TEXT REFERENCES threads ON DELETE CASCADE;
CREATE INDEX threads_within ON threads (within) WHERE within IS NOT NULL;
ALTER TABLE threads ADD COLUMN heard INTEGER NOT NULL DEFAULT 0;
-- A JSON array of the sandboxed Bots of which the person was asked whether this member may hear them.
ALTER TABLE threads ADD COLUMN asked_to_hear TEXT NOT NULL DEFAULT '[]';
-- The Thread of a member that has left belongs to the Group, and keeps the name and the Access that it had.
ALTER TABLE threads ADD COLUMN left_name TEXT NOT NULL DEFAULT '';
ALTER TABLE threads ADD COLUMN left_full_access INTEGER NOT NULL DEFAULT 0;

-- A round is a Turn of a Group's Thread, and is made up of Turns of its members.
ALTER TABLE turns ADD COLUMN round INTEGER;
CREATE INDEX turns_of_round ON turns (round) WHERE round IS NOT NULL;

-- A JSON array of the Bots that a Message to a Group mentions.
ALTER TABLE messages ADD COLUMN mentions TEXT NOT NULL DEFAULT 'null';
-- A cue is a member's copy of a Message to its Group, and has the id of that Message's Entry here.
ALTER TABLE messages ADD COLUMN cue INTEGER NOT NULL DEFAULT 0;
ALTER TABLE entries ADD COLUMN cue INTEGER NOT NULL DEFAULT 0;
-- What only its member sees: a cue, or the word with which it has passed.
ALTER TABLE entries ADD COLUMN hidden INTEGER NOT NULL DEFAULT 0;
