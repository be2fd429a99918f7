-- name: addAttempt
INSERT INTO attempts (
    submission_id, recorded_at, challenge_version, device_kind, device_name, protocol, verdict,
    time_us, tflops, baseline_name, baseline_us, baseline_share, flagged, personal_best, report_json
)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15)
RETURNING id;

-- name: report
SELECT report_json FROM attempts WHERE submission_id = $1 ORDER BY id LIMIT 1;

-- name: attempted
SELECT count(*) > 0 FROM attempts
WHERE submission_id = $1 AND challenge_version = $2 AND device_kind = $3 AND device_name = $4 AND protocol = $5;

-- name: results
SELECT challenge, challenge_version, device_kind, device_name, protocol, verdict, time_us, tflops, gb_s,
       baseline_name, baseline_us, baseline_share, flagged, personal_best
FROM submissions s
JOIN attempts a ON a.submission_id = s.id
WHERE s.id = $1
ORDER BY a.id;

-- name: attempts
SELECT s.user_id AS "user", s.id AS submission, a.challenge_version AS challengeversion, a.protocol,
       CASE a.verdict WHEN 'accepted' THEN a.time_us ELSE 0 END AS timeus
FROM submissions s
JOIN attempts a ON a.submission_id = s.id
WHERE s.challenge = $1 AND a.device_kind = $2 AND a.device_name = $3;

-- name: useBoard
INSERT INTO boards (challenge, challenge_version, device_kind, device_name, protocol, used_at)
SELECT challenge, $2, $3, $4, $5, $6 FROM submissions WHERE id = $1
ON CONFLICT (challenge, challenge_version, device_kind, device_name, protocol) DO UPDATE SET used_at = excluded.used_at
RETURNING id;

-- name: boards
SELECT id, challenge_version, device_kind, device_name, protocol, replaced
FROM boards
WHERE challenge = $1
ORDER BY used_at DESC, id DESC;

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
