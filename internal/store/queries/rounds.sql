-- name: rounds
SELECT id, round_json FROM rounds;

-- name: addRound
INSERT INTO rounds (round_json) VALUES ($1) RETURNING id;

-- name: saveRound
UPDATE rounds SET round_json = $2 WHERE id = $1;

-- name: deleteRound
DELETE FROM rounds WHERE id = $1;

-- name: spansOfRound
SELECT round_id, challenge, from_at, until_at FROM spans WHERE round_id = $1;

-- name: spanAt
SELECT round_id, challenge, from_at, until_at FROM spans WHERE challenge = $1 AND from_at <= $2 AND until_at > $2;

-- name: addSpan
INSERT INTO spans (round_id, challenge, from_at, until_at) VALUES ($1, $2, $3, $4);

-- name: deleteSpan
DELETE FROM spans WHERE round_id = $1 AND challenge = $2;

-- name: finals
SELECT final_json FROM finals WHERE round_id = $1;

-- name: saveFinal
INSERT INTO finals (round_id, challenge, final_json) VALUES ($1, $2, $3)
ON CONFLICT (round_id, challenge) DO UPDATE SET final_json = excluded.final_json;

-- name: deleteFinals
DELETE FROM finals WHERE round_id = $1;
