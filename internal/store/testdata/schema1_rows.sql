-- A competition as schema 1 holds it. Submission 7 was judged before 2, and 10 still waits.

INSERT INTO users (id, name, created_at) VALUES (1, 'first', 0), (2, 'second', 0), (3, 'third', 0);
INSERT INTO identities (provider, subject, user_id) SELECT 'test', name, id FROM users;

CREATE TEMP TABLE judged (attempt, submission, user_id, device, verdict, time_us, personal_best, fingerprint, noisy);
INSERT INTO judged VALUES
    (1, 1, 2, 'GPU',   'accepted',     130.0, TRUE,  '',      'false'),
    (7, 2, 1, 'GPU',   'accepted',     100.5, FALSE, '',      'false'),
    (2, 3, 2, 'GPU',   'accepted',     100.0, TRUE,  '',      'false'),
    (3, 4, 3, 'GPU',   'wrong_answer', NULL,  FALSE, 'twice', 'false'),
    (4, 5, 3, 'GPU',   'accepted',     210.0, TRUE,  'twice', 'true'),
    (5, 6, 3, 'GPU',   'accepted',     200.0, TRUE,  'twice', 'false'),
    (6, 7, 1, 'GPU',   'accepted',     100.0, TRUE,  '',      'false'),
    (8, 8, 3, 'GPU',   'accepted',     200.5, FALSE, 'twice', 'false'),
    (9, 9, 3, 'Other', 'accepted',     50.0,  TRUE,  'twice', 'false');

INSERT INTO submissions (id, user_id, provider, request_key, challenge, file, received_at)
SELECT submission, user_id, 'test', submission, 'matmul', 'matmul.cu', submission FROM judged
UNION ALL VALUES (10, 2, 'test', '10', 'matmul', 'matmul.cu', 10);

INSERT INTO entries (submission_id, entry_json) SELECT id, json_object('source', 'source ' || id) FROM submissions;
INSERT INTO pending (submission_id, user_id) VALUES (10, 2);
INSERT INTO replies (submission_id, provider, reply_to) VALUES (10, 'test', 'there');

INSERT INTO attempts (
    id, submission_id, recorded_at, challenge_version, device_kind, device_name, protocol, verdict,
    time_us, tflops, flagged, personal_best, report_json
)
SELECT attempt, submission, attempt, 'v1', 'gpu', device, 1, verdict, time_us, 1, FALSE, personal_best,
       json_object('verdict', verdict, 'time_us', time_us, 'fingerprint', fingerprint, 'noisy', json(noisy))
FROM judged;

INSERT INTO boards (id, challenge, challenge_version, device_kind, device_name, protocol, used_at)
VALUES (1, 'matmul', 'v1', 'gpu', 'GPU', 1, 8), (2, 'matmul', 'v1', 'gpu', 'Other', 1, 9);

INSERT INTO bests (board_id, user_id, submission_id, time_us)
VALUES (1, 1, 7, 100.0), (1, 2, 3, 100.0), (1, 3, 6, 200.0), (2, 3, 9, 50.0);
