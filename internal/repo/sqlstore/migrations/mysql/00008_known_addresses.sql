-- +goose NO TRANSACTION
-- +goose Up

-- Space-separated digests of the client addresses from which the account has logged in.
ALTER TABLE users ADD COLUMN known_addresses VARCHAR(255) CHARACTER SET ascii COLLATE ascii_bin NOT NULL DEFAULT '';
