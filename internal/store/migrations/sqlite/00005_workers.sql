-- +goose Up

-- The model that is to judge it, or '' while the competition has none. "losses" counts the workers that were lost with it in hand.
ALTER TABLE pending ADD COLUMN device_kind TEXT    NOT NULL DEFAULT '';
ALTER TABLE pending ADD COLUMN device_name TEXT    NOT NULL DEFAULT '';
ALTER TABLE pending ADD COLUMN losses      INTEGER NOT NULL DEFAULT 0;
ALTER TABLE pending ADD COLUMN cause       TEXT    NOT NULL DEFAULT '';
