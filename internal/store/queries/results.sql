-- name: addAttempt
INSERT INTO attempts (
    submission_id, recorded_at, challenge_version, device_kind, device_name, protocol, verdict,
    time_us, tflops, baseline_name, baseline_us, baseline_share, flagged, personal_best, report_json
)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15);

-- name: report
SELECT report_json FROM attempts WHERE submission_id = $1 ORDER BY id DESC LIMIT 1;

-- name: useBoard
INSERT INTO boards (challenge, challenge_version, device_kind, device_name, protocol, used_at)
SELECT challenge, $2, $3, $4, $5, $6 FROM submissions WHERE id = $1
ON CONFLICT (challenge, challenge_version, device_kind, device_name, protocol) DO UPDATE SET used_at = excluded.used_at
RETURNING id;

-- name: improveBest
INSERT INTO bests (board_id, user_id, submission_id, time_us)
SELECT $2, user_id, id, $3 FROM submissions WHERE id = $1
ON CONFLICT (board_id, user_id) DO UPDATE SET submission_id = excluded.submission_id, time_us = excluded.time_us
WHERE (excluded.time_us, excluded.submission_id) < (bests.time_us, bests.submission_id);

-- name: boards
SELECT id, challenge_version, device_kind, device_name, protocol
FROM boards
WHERE challenge = $1
ORDER BY used_at DESC, id DESC;

-- name: bests
SELECT b.user_id AS "user", b.submission_id AS submission, b.time_us AS timeus
FROM boards
JOIN bests b ON b.board_id = boards.id
WHERE challenge = $1 AND challenge_version = $2 AND device_kind = $3 AND device_name = $4 AND protocol = $5;
