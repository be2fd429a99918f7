-- name: submissions
SELECT * FROM results WHERE id IN (SELECT value FROM json_each($1));

-- name: names
SELECT id, name FROM users WHERE id IN (SELECT value FROM json_each($1));

-- name: lastID
SELECT seq FROM sqlite_sequence WHERE name = $1;

-- name: setLastID
INSERT OR REPLACE INTO sqlite_sequence (rowid, name, seq) VALUES ((SELECT rowid FROM sqlite_sequence WHERE name = $1), $1, $2);

-- name: settle
PRAGMA wal_checkpoint(TRUNCATE);
