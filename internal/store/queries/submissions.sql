-- name: findRequest
SELECT id FROM submissions WHERE user_id = $1 AND provider = $2 AND request_key = $3;

-- name: addSubmission
INSERT INTO submissions (user_id, provider, request_key, challenge, file, received_at, test)
VALUES ($1, $2, $3, $4, $5, $6, $7)
RETURNING id;

-- name: addEntry
INSERT INTO entries (submission_id, entry_json) VALUES ($1, $2);

-- name: entry
SELECT entry_json FROM entries WHERE submission_id = $1;

-- name: submission
SELECT * FROM results WHERE id = $1;

-- name: history
SELECT id FROM submissions WHERE user_id = $1 AND $2 IN ('', challenge) ORDER BY id DESC LIMIT $4 OFFSET $3;

-- name: countHistory
SELECT count(*) FROM submissions WHERE user_id = $1 AND $2 IN ('', challenge);
