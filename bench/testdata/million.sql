-- 10,000 users, nine in ten verified, with 100 submissions each, all to one challenge and a second apart.
-- One in five is rejected. Each user's times fall as they go, with noise, so that about a quarter improve on their best.
-- $1 is the challenge's version, $2 the protocol, and $3 the time of the last submission.

WITH RECURSIVE n (id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n WHERE id < 10000)
INSERT INTO users (id, name, folded_name, created_at, by_organiser, verified)
SELECT id, 'user' || id, 'user' || id, 0, id % 10 > 0, id % 10 > 0 FROM n;

INSERT INTO identities (provider, subject, user_id) SELECT 'warpcup', CAST(id AS TEXT), id FROM users;
INSERT INTO identities (provider, subject, user_id) SELECT 'test', name, id FROM users;

WITH RECURSIVE n (id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n WHERE id < 1000000)
INSERT INTO submissions (id, user_id, provider, request_key, challenge, file, received_at)
SELECT id, 1 + id * 7919 % 10000, 'test', id, 'matmul', 'matmul.cu', $3 - (1000000 - id) * 1000000 FROM n;

INSERT INTO attempts (
    id, submission_id, recorded_at, challenge_version, device_kind, device_name, protocol, verdict, time_us, low_us, high_us,
    tflops, baseline_name, baseline_us, baseline_share, flagged, personal_best, fingerprint, report_json
)
SELECT id, id, received_at, $1, 'gpu', 'Test GPU', $2, iif(us IS NULL, 'wrong_answer', 'accepted'), us, us * 0.999, us * 1.001,
       coalesce(2000 / us, 0), 'cuBLAS', 50, 50 / us, FALSE, FALSE, iif(us IS NULL, NULL, printf('%032x', id * 48271 % 2147483647)),
       json_object('log', printf('%1000s', ''))
FROM (
    SELECT id, received_at,
           iif(id * id % 1009 % 5 = 0, NULL, (100 + user_id / 10.0) * (2 - id / 1e6) * (1 + id * id % 100003 / 100003.0 / 3)) AS us
    FROM submissions
);

INSERT INTO boards (id, challenge, challenge_version, device_kind, device_name, protocol, used_at)
VALUES (1, 'matmul', $1, 'gpu', 'Test GPU', $2, $3);

INSERT INTO steps (board_id, round_id, user_id, submission_id, attempt_id, received_at, time_us)
SELECT 1, 0, user_id, id, id, received_at, time_us
FROM (
    SELECT s.id, s.user_id, s.received_at, a.time_us,
           min(a.time_us) OVER (PARTITION BY s.user_id ORDER BY s.id ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS earlier_us
    FROM submissions s
    JOIN attempts a ON a.id = s.id
    WHERE a.verdict = 'accepted'
)
WHERE earlier_us IS NULL OR time_us < earlier_us;
