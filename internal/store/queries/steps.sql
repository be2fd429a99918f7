-- name: steps
SELECT s.user_id, s.submission_id, s.attempt_id, s.received_at, s.time_us, u.house
FROM steps s
JOIN users u ON u.id = s.user_id
WHERE s.board_id = $1 AND s.round_id = $2 AND s.attempt_id > $3;

-- name: ownSteps
SELECT user_id, submission_id, attempt_id, received_at, time_us FROM steps WHERE board_id = $1 AND round_id = $2 AND user_id = $3;

-- name: addStep
INSERT INTO steps (board_id, round_id, user_id, submission_id, attempt_id, received_at, time_us) VALUES ($1, $2, $3, $4, $5, $6, $7);

-- name: deleteBeatenSteps
DELETE FROM steps WHERE board_id = $1 AND round_id = $2 AND user_id = $3 AND submission_id > $4 AND time_us >= $5;

-- name: countStep
UPDATE boards SET steps = steps + 1 WHERE id = $1;

-- name: newGeneration
UPDATE boards SET generation = generation + 1 WHERE challenge = $1;

-- name: deleteRoundSteps
DELETE FROM steps WHERE board_id IN (SELECT id FROM boards WHERE challenge = $1) AND round_id = $2;

-- name: deleteUserSteps
DELETE FROM steps WHERE board_id IN (SELECT id FROM boards WHERE challenge = $1) AND round_id = $2 AND user_id = $3;

-- name: acceptedWithin
SELECT b.id AS board_id, r.user_id, r.id AS submission_id, r.attempt_id, r.received_at, r.time_us
FROM results r
JOIN boards b USING (challenge, challenge_version, device_kind, device_name, protocol)
WHERE r.challenge = $1 AND r.received_at >= $2 AND r.received_at < $3
  AND r.verdict = 'accepted' AND NOT r.test AND r.disqualified = '' AND NOT r.house;

-- name: acceptedOfUser
SELECT b.id AS board_id, r.user_id, r.id AS submission_id, r.attempt_id, r.received_at, r.time_us
FROM results r
JOIN boards b USING (challenge, challenge_version, device_kind, device_name, protocol)
WHERE r.user_id = $2 AND $1 IN ('', r.challenge)
  AND r.verdict = 'accepted' AND NOT r.test AND r.disqualified = '';
