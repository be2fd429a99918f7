-- name: addPending
INSERT INTO pending (submission_id, user_id) VALUES ($1, $2);

-- name: deletePending
DELETE FROM pending WHERE submission_id = $1;

-- name: ahead
SELECT user_id, count(*) AS count FROM pending WHERE submission_id < $1 AND failures = 0 GROUP BY user_id;

-- name: fail
UPDATE pending SET failures = failures + 1, set_aside = failures + 1 >= $2
WHERE submission_id = $1
RETURNING failures;

-- name: reopen
UPDATE pending SET failures = 0, set_aside = FALSE RETURNING submission_id AS id, user_id AS "user";

-- name: unsettled
SELECT count(*)
FROM (SELECT submission_id FROM pending UNION ALL SELECT submission_id FROM rejudges) AS owed
WHERE EXISTS (
    SELECT 1 FROM submissions s
    JOIN spans ON spans.round_id = $1 AND spans.challenge = s.challenge AND from_at <= s.received_at AND until_at > s.received_at
    WHERE s.id = owed.submission_id AND NOT s.test AND s.disqualified = ''
);
