-- +goose Up
-- Whether to keep notifications back.
ALTER TABLE bots ADD COLUMN silent INTEGER NOT NULL DEFAULT 0;
ALTER TABLE schedules ADD COLUMN silent INTEGER NOT NULL DEFAULT 0;
