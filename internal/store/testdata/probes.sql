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

-- name: refuseKeptTimes sqlite
CREATE TEMP TRIGGER refusal BEFORE INSERT ON kept_times BEGIN SELECT RAISE(ABORT, 'refused'); END;

-- name: refuseKeptTimes postgres
CREATE TRIGGER refusal BEFORE INSERT ON kept_times FOR EACH ROW EXECUTE FUNCTION refuse_change('refused');

-- name: columns sqlite
SELECT t.name || '.' || c.name FROM sqlite_schema t, pragma_table_info(t.name) c
WHERE t.type = 'table' AND t.name NOT IN ('goose_db_version', 'sqlite_sequence');

-- name: columns postgres
SELECT table_name || '.' || column_name FROM information_schema.columns JOIN information_schema.tables USING (table_schema, table_name)
WHERE table_schema = 'public' AND table_type = 'BASE TABLE' AND table_name NOT IN ('goose_db_version', 'leader');

-- name: loseSpans
ALTER TABLE spans RENAME TO lost;
