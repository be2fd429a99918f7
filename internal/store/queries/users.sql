-- name: findUser
SELECT user_id FROM identities WHERE provider = $1 AND subject = $2;

-- name: addUser
INSERT INTO users (name, created_at) VALUES ($1, $2) RETURNING id;

-- name: addIdentity
INSERT INTO identities (provider, subject, user_id) VALUES ($1, $2, $3);

-- name: renameUser
UPDATE users SET name = $2 WHERE id = $1;

-- name: usage
SELECT (SELECT count(*) FROM pending WHERE user_id = $1 AND NOT set_aside) AS waiting,
       count(*) AS recent,
       coalesce(min(received_at), 0) AS oldest_at
FROM submissions
WHERE user_id = $1 AND received_at > $2;
