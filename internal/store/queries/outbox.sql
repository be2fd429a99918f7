-- name: addReply
INSERT INTO replies (submission_id, provider, reply_to) VALUES ($1, $2, $3);

-- name: replies
SELECT submission_id AS submission, reply_to AS "to" FROM replies WHERE provider = $1 ORDER BY submission_id;

-- name: deleteReply
DELETE FROM replies WHERE submission_id = $1;

-- name: announce
INSERT INTO notices (key, kind, happened_at, round_id, submission_id) VALUES ($1, $2, $3, $4, $5) ON CONFLICT (key) DO NOTHING;

-- name: notices
SELECT key, kind, happened_at, round_id, submission_id FROM notices WHERE NOT announced AND happened_at > $1 ORDER BY happened_at, id;

-- name: announced
UPDATE notices SET announced = TRUE WHERE key = $1;
