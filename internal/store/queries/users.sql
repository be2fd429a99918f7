-- name: account
SELECT * FROM accounts WHERE id = (SELECT user_id FROM identities WHERE provider = $1 AND subject = $2);

-- name: accountOfUnix
SELECT * FROM accounts WHERE unix_realm = $1 AND unix_uid = $2;

-- name: accountsNamed
SELECT * FROM accounts WHERE house = '' AND folded_name = $1 ORDER BY id;

-- name: accounts
SELECT * FROM accounts
WHERE house = '' AND (folded_name LIKE $1 ESCAPE '\' OR unix_name = $2 OR discord_id = $2)
ORDER BY folded_name, id LIMIT $4 OFFSET $3;

-- name: countAccounts
SELECT count(*) FROM accounts
WHERE house = '' AND (folded_name LIKE $1 ESCAPE '\' OR unix_name = $2 OR discord_id = $2);

-- name: roleHolders
SELECT * FROM accounts WHERE house = '' AND by_role;

-- name: verified
SELECT id FROM users WHERE verified;

-- name: banned
SELECT id FROM users WHERE banned;

-- name: subjects
SELECT subject FROM identities WHERE provider = $1;

-- name: addUser
INSERT INTO users (name, folded_name, house, created_at) VALUES ($1, $2, $3, $4) RETURNING id;

-- name: addIdentity
INSERT INTO identities (provider, subject, user_id) VALUES ($1, $2, $3);

-- name: renameUser
UPDATE users SET name = $2, folded_name = $3 WHERE id = $1;

-- name: saveAccount
UPDATE users
SET organiser = $2, private_sources = $3, unix_realm = $4, unix_uid = $5, unix_name = $6,
    by_role = $7, by_organiser = $8, revoked = $9, banned = $10, verified = $11
WHERE id = $1;

-- name: usage
SELECT (SELECT count(*) FROM pending WHERE user_id = $1 AND NOT set_aside) AS waiting,
       count(*) AS recent,
       coalesce(min(received_at), 0) AS oldest_at
FROM submissions
WHERE user_id = $1 AND received_at > $2;
