-- name: changeAttempts
UPDATE attempts SET verdict = 'accepted';

-- name: deleteAttempts
DELETE FROM attempts;

-- name: synchronous
PRAGMA synchronous;

-- name: migrateAhead
INSERT INTO goose_db_version (version_id, is_applied) VALUES (99999, TRUE);

-- name: explain
EXPLAIN QUERY PLAN

-- name: brokenReferences
SELECT count(*) FROM pragma_foreign_key_check;

-- name: refuseKeptTimes
CREATE TEMP TRIGGER refusal BEFORE INSERT ON kept_times BEGIN SELECT RAISE(ABORT, 'refused'); END;
