-- +goose Up
CREATE TABLE mcp_servers (
    id    TEXT PRIMARY KEY,
    value TEXT NOT NULL -- a JSON object, without secrets
) STRICT;

-- What a server or a service offered when it was last reached, so that a Turn need not wait for it.
CREATE TABLE mcp_catalogs (
    id    TEXT PRIMARY KEY,
    value TEXT NOT NULL -- a JSON object
) STRICT;
