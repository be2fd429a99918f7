-- What schema 2 adds to schema1_rows.sql: submission 10 was judged under a second version, at a rate in GB/s.

DELETE FROM pending;

INSERT INTO attempts (
    id, submission_id, recorded_at, challenge_version, device_kind, device_name, protocol, verdict,
    time_us, tflops, flagged, personal_best, report_json
)
VALUES (10, 10, 10, 'v2', 'gpu', 'GPU', 1, 'accepted', 70.0, 0, FALSE, TRUE, '{"gb_s": 2400.5}');

INSERT INTO boards (id, challenge, challenge_version, device_kind, device_name, protocol, used_at)
VALUES (3, 'matmul', 'v2', 'gpu', 'GPU', 1, 10);

INSERT INTO contenders (board_id, user_id, submission_id, time_us) VALUES (3, 2, 10, 70.0);
