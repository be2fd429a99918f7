-- name: savepoint
SAVEPOINT one;

-- name: undo
ROLLBACK TO SAVEPOINT one;

-- name: release
RELEASE SAVEPOINT one;

-- name: touch
UPDATE settings SET revision = revision + $1 WHERE id = 1;
