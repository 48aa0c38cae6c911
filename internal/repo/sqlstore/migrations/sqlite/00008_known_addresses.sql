-- +goose Up

-- Space-separated digests of the client addresses from which the account has logged in.
ALTER TABLE users ADD COLUMN known_addresses TEXT NOT NULL DEFAULT '';
