-- name: revision
SELECT revision FROM settings WHERE id = 1;

-- name: revise
UPDATE settings SET revision = revision + 1 WHERE id = 1;

-- name: settings
SELECT settings_json FROM settings WHERE id = 1;

-- name: saveSettings
UPDATE settings SET settings_json = $1 WHERE id = 1;

-- name: audit
INSERT INTO acts (acted_at, actor, action, subject, reason) VALUES ($1, $2, $3, $4, $5);

-- name: acts
SELECT acted_at, actor, action, subject, reason FROM acts ORDER BY id DESC LIMIT $2 OFFSET $1;

-- name: countActs
SELECT count(*) FROM acts;

-- name: disqualify
UPDATE submissions SET disqualified = $2 WHERE id = $1;

-- name: requestRejudge
INSERT INTO rejudges (submission_id, challenge, after_attempt)
SELECT id, challenge, (SELECT max(id) FROM attempts) FROM submissions WHERE id = $1
ON CONFLICT (submission_id) DO UPDATE SET after_attempt = excluded.after_attempt;

-- name: requestRejudges
INSERT INTO rejudges (submission_id, challenge, after_attempt)
SELECT id, challenge, (SELECT max(id) FROM attempts)
FROM submissions s
WHERE challenge = $1 AND NOT test AND disqualified = '' AND EXISTS (SELECT 1 FROM attempts WHERE submission_id = s.id)
ON CONFLICT (submission_id) DO UPDATE SET after_attempt = excluded.after_attempt;

-- name: rejudges
SELECT r.submission_id, r.challenge, s.received_at
FROM rejudges r
CROSS JOIN submissions s
WHERE s.id = r.submission_id AND r.challenge = $1
ORDER BY r.submission_id;

-- name: takeRejudge
DELETE FROM rejudges WHERE submission_id = $1 RETURNING after_attempt;
