-- +goose Up

-- What a Bot's programs can reach. Every Bot starts in the sandbox, and a Worker's row follows that of its lead.
ALTER TABLE bots ADD COLUMN full_access INTEGER NOT NULL DEFAULT 0;
ALTER TABLE bots ADD COLUMN shared TEXT NOT NULL DEFAULT 'null'; -- a JSON array of folders
ALTER TABLE bots ADD COLUMN ssh_agent INTEGER NOT NULL DEFAULT 0;
ALTER TABLE bots ADD COLUMN github INTEGER NOT NULL DEFAULT 0;
ALTER TABLE bots ADD COLUMN variables TEXT NOT NULL DEFAULT 'null'; -- a JSON array of names
ALTER TABLE bots ADD COLUMN own_logins INTEGER NOT NULL DEFAULT 0;
ALTER TABLE bots ADD COLUMN sign_in TEXT NOT NULL DEFAULT '';
ALTER TABLE bots ADD COLUMN plugins TEXT NOT NULL DEFAULT 'null'; -- a JSON array of names, or null for all

-- Whether a Thread's Native Session is among its Bot's own, and not where the person's Agent keeps them.
ALTER TABLE threads ADD COLUMN native_in_sandbox INTEGER NOT NULL DEFAULT 0;

-- A sandboxed Bot that may mail one with full access, and mail that waits for that.
CREATE TABLE mail_permits (
    sender    TEXT NOT NULL REFERENCES bots ON DELETE CASCADE,
    recipient TEXT NOT NULL REFERENCES bots ON DELETE CASCADE,
    PRIMARY KEY (sender, recipient)
) STRICT, WITHOUT ROWID;
CREATE INDEX mail_permits_of_recipient ON mail_permits (recipient);
ALTER TABLE messages ADD COLUMN permit INTEGER REFERENCES requests ON DELETE CASCADE;
CREATE INDEX messages_awaiting_permit ON messages (permit) WHERE permit IS NOT NULL;

-- What a Request's Handler needs to know, where that is not a number.
ALTER TABLE requests ADD COLUMN subject TEXT NOT NULL DEFAULT '';

-- What the app has yet to tell a person who had Bots before an upgrade.
CREATE TABLE untold_upgrades (name TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;
INSERT INTO untold_upgrades SELECT 'sandbox' WHERE EXISTS (SELECT 1 FROM bots);
