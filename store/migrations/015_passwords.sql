-- +goose Up

-- What is known of the passwords that the person has stored for sites.
CREATE TABLE passwords (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    name     TEXT NOT NULL,
    name_key TEXT NOT NULL UNIQUE,
    origin   TEXT NOT NULL,
    user     TEXT NOT NULL,
    secrets  TEXT NOT NULL -- the key of the password, which is elsewhere
) STRICT;

-- The Bots that may have one filled in.
CREATE TABLE password_bots (
    password INTEGER NOT NULL REFERENCES passwords ON DELETE CASCADE,
    bot      TEXT NOT NULL REFERENCES bots ON DELETE CASCADE,
    PRIMARY KEY (password, bot)
) STRICT, WITHOUT ROWID;
CREATE INDEX password_bots_of_bot ON password_bots (bot);
