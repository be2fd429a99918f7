-- name: addPending
INSERT INTO pending (submission_id, user_id, device_kind, device_name) VALUES ($1, $2, $3, $4);

-- name: deletePending
DELETE FROM pending WHERE submission_id = $1;

-- name: pending
SELECT p.submission_id, p.user_id, p.device_kind, p.device_name, p.losses, p.cause,
       s.challenge, s.received_at, s.provider = 'house' AS house
FROM pending p
CROSS JOIN submissions s
WHERE s.id = p.submission_id AND p.set_aside = $1 AND NOT (p.set_aside AND s.disqualified <> '')
ORDER BY p.submission_id;

-- name: waitingEntry
SELECT entry_json FROM entries JOIN pending USING (submission_id) WHERE submission_id = $1 AND NOT set_aside;

-- name: route
UPDATE pending SET device_kind = $2, device_name = $3 WHERE submission_id = $1;

-- name: untried
SELECT submission_id, user_id, device_kind, device_name FROM pending WHERE failures = 0 AND NOT set_aside ORDER BY submission_id;

-- name: lines
SELECT p.device_kind, p.device_name, count(*) FILTER (WHERE NOT p.set_aside) AS waiting, count(*) FILTER (WHERE p.set_aside) AS set_aside,
       coalesce(min(s.received_at) FILTER (WHERE NOT p.set_aside), 0) AS oldest_at
FROM pending p
CROSS JOIN submissions s
WHERE s.id = p.submission_id AND s.provider <> 'house' AND NOT (p.set_aside AND s.disqualified <> '')
GROUP BY p.device_kind, p.device_name
ORDER BY p.device_name;

-- name: fail
UPDATE pending SET failures = failures + $2, losses = losses + $3, set_aside = (failures + $2 >= $4 OR losses + $3 >= $5), cause = $6
WHERE submission_id = $1
RETURNING failures, losses;

-- name: forgetFailures
UPDATE pending SET failures = 0, set_aside = losses >= $1 WHERE failures > 0;

-- name: takeUp
UPDATE pending SET failures = 0, losses = 0, set_aside = FALSE
WHERE set_aside AND (submission_id = $1 OR (SELECT challenge FROM submissions WHERE id = submission_id AND disqualified = '') = $2);

-- name: unsettled
SELECT count(*)
FROM (SELECT submission_id FROM pending UNION ALL SELECT submission_id FROM rejudges) AS owed
WHERE EXISTS (
    SELECT 1 FROM submissions s
    JOIN spans ON spans.round_id = $1 AND spans.challenge = s.challenge AND from_at <= s.received_at AND until_at > s.received_at
    WHERE s.id = owed.submission_id AND NOT s.test AND s.disqualified = '' AND s.provider <> 'house'
);
