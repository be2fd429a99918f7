-- name: contenders
SELECT c.user_id AS "user", c.submission_id AS submission, c.time_us AS timeus
FROM boards
JOIN contenders c ON c.board_id = boards.id
WHERE challenge = $1 AND challenge_version = $2 AND device_kind = $3 AND device_name = $4 AND protocol = $5;

-- name: addContender
INSERT INTO contenders (board_id, user_id, submission_id, time_us)
SELECT $1, user_id, id, $3 FROM submissions WHERE id = $2
RETURNING user_id;

-- name: ownContenders
SELECT user_id AS "user", submission_id AS submission, time_us AS timeus FROM contenders WHERE board_id = $1 AND user_id = $2;

-- name: deleteContender
DELETE FROM contenders WHERE board_id = $1 AND user_id = $2 AND submission_id = $3;
