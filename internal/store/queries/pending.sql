-- name: addPending
INSERT INTO pending (submission_id, user_id) VALUES ($1, $2);

-- name: deletePending
DELETE FROM pending WHERE submission_id = $1;

-- name: ahead
SELECT count(*) FROM pending WHERE submission_id < $1 AND failures = 0;

-- name: fail
UPDATE pending SET failures = failures + 1, set_aside = failures + 1 >= $2
WHERE submission_id = $1
RETURNING failures;

-- name: reopen
UPDATE pending SET failures = 0, set_aside = FALSE RETURNING submission_id;

-- name: addReply
INSERT INTO replies (submission_id, provider, reply_to) VALUES ($1, $2, $3);

-- name: replies
SELECT submission_id AS submission, reply_to AS "to" FROM replies WHERE provider = $1 ORDER BY submission_id;

-- name: deleteReply
DELETE FROM replies WHERE submission_id = $1;
