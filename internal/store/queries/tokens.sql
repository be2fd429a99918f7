-- name: token
SELECT id, kind, user_id, label, created_at, expires_at, uses FROM tokens WHERE hash = $1;

-- name: tokens
SELECT id, kind, user_id, label, created_at, expires_at, uses FROM tokens WHERE user_id = $1 ORDER BY id DESC;

-- name: addToken
INSERT INTO tokens (hash, kind, user_id, label, created_at, expires_at, uses) VALUES ($1, $2, $3, $4, $5, $6, $7) RETURNING id;

-- name: useToken
UPDATE tokens SET uses = uses - 1 WHERE id = $1;

-- name: deleteToken
DELETE FROM tokens WHERE id = $1;
