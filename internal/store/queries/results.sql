-- name: addAttempt
INSERT INTO attempts (
    submission_id, recorded_at, challenge_version, device_kind, device_name, protocol, verdict,
    time_us, tflops, baseline_name, baseline_us, baseline_share, flagged, personal_best, report_json
)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15)
RETURNING id;

-- name: report
SELECT report_json FROM attempts WHERE submission_id = $1 ORDER BY id DESC LIMIT 1;

-- name: useBoard
INSERT INTO boards (challenge, challenge_version, device_kind, device_name, protocol, used_at)
SELECT challenge, $2, $3, $4, $5, $6 FROM submissions WHERE id = $1
ON CONFLICT (challenge, challenge_version, device_kind, device_name, protocol) DO UPDATE SET used_at = excluded.used_at
RETURNING id;

-- name: boards
SELECT id, challenge_version, device_kind, device_name, protocol
FROM boards
WHERE challenge = $1
ORDER BY used_at DESC, id DESC;

-- name: keptReport
SELECT a.report_json
FROM kept_times k
JOIN attempts a ON a.id = k.attempt_id
WHERE k.board_id = $1 AND k.fingerprint = $2;

-- name: keepTime
INSERT INTO kept_times (board_id, fingerprint, attempt_id) VALUES ($1, $2, $3)
ON CONFLICT (board_id, fingerprint) DO UPDATE SET attempt_id = excluded.attempt_id;
