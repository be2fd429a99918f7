-- What schema 3 adds to the rows before it: a user of Discord, whose entry has an interval and the code of submission 5.

INSERT INTO users (id, name, created_at) VALUES (4, 'Fourth', 0);
INSERT INTO identities (provider, subject, user_id) VALUES ('discord', '100000000000000004', 4);

INSERT INTO submissions (id, user_id, provider, request_key, challenge, file, received_at)
VALUES (11, 4, 'discord', '11', 'matmul', 'matmul.cu', 11);

INSERT INTO attempts (
    id, submission_id, recorded_at, challenge_version, device_kind, device_name, protocol, verdict,
    time_us, tflops, flagged, personal_best, report_json
)
VALUES (11, 11, 11, 'v1', 'gpu', 'GPU', 1, 'accepted', 200.0, 1, FALSE, TRUE, '{"interval_us": [199, 201], "fingerprint": "twice"}');
