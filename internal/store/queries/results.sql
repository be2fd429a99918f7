-- name: addAttempt
INSERT INTO attempts (
    submission_id, recorded_at, challenge_version, device_kind, device_name, protocol, verdict,
    time_us, low_us, high_us, tflops, gb_s, baseline_name, baseline_us, baseline_share, flagged, personal_best,
    fingerprint, house, report_json
)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20)
RETURNING id;

-- name: report
SELECT report_json FROM attempts WHERE id = $1;

-- name: attempts
SELECT user_id, id AS submission_id, received_at, challenge_version, protocol, matched IS NOT NULL AS copy,
       CASE verdict WHEN 'accepted' THEN time_us ELSE 0 END AS time_us
FROM results
WHERE challenge = $1 AND device_kind = $2 AND device_name = $3 AND received_at >= $4 AND received_at < $5
  AND NOT test AND NOT house AND disqualified = '';

-- name: useBoard
INSERT INTO boards (challenge, challenge_version, device_kind, device_name, protocol, used_at) VALUES ($1, $2, $3, $4, $5, $6)
ON CONFLICT (challenge, challenge_version, device_kind, device_name, protocol) DO UPDATE SET used_at = excluded.used_at
RETURNING id;

-- name: boards
SELECT id, challenge_version, device_kind, device_name, protocol, replaced, generation, steps
FROM boards
WHERE challenge = $1
ORDER BY used_at DESC, id DESC;

-- name: devices
SELECT device_kind AS kind, device_name AS name FROM boards GROUP BY device_kind, device_name ORDER BY max(used_at) DESC;

-- name: replaceBoards
UPDATE boards SET replaced = NOT replaced
WHERE challenge = $1 AND device_kind = $3 AND device_name = $4 AND replaced = (challenge_version = $2 AND protocol = $5);

-- name: keptReport
SELECT a.report_json
FROM kept_times k
JOIN attempts a ON a.id = k.attempt_id
WHERE k.board_id = $1 AND k.fingerprint = $2;

-- name: keepTime
INSERT INTO kept_times (board_id, fingerprint, attempt_id) VALUES ($1, $2, $3)
ON CONFLICT (board_id, fingerprint) DO UPDATE SET attempt_id = excluded.attempt_id;

-- name: forgetTime
DELETE FROM kept_times
WHERE fingerprint = $6 AND attempt_id <= $7 AND board_id = (
    SELECT id FROM boards WHERE challenge = $1 AND challenge_version = $2 AND device_kind = $3 AND device_name = $4 AND protocol = $5
);

-- name: lastAttempt
SELECT coalesce(max(id), 0) FROM attempts;
