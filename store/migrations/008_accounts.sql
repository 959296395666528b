-- +goose Up
-- A number is never used again, since it is in the names of an account's tools.
CREATE TABLE accounts (
    id    INTEGER PRIMARY KEY AUTOINCREMENT,
    value TEXT NOT NULL -- a JSON object, without secrets
) STRICT;
