-- +goose Up

-- The submissions that may decide a user's place, as contest.Prune leaves them: mostly the best alone.
CREATE TABLE contenders (
    board_id      BIGINT NOT NULL REFERENCES boards,
    user_id       BIGINT NOT NULL REFERENCES users,
    submission_id BIGINT NOT NULL REFERENCES submissions,
    time_us       DOUBLE PRECISION NOT NULL,
    PRIMARY KEY (board_id, user_id, submission_id)
);
CREATE INDEX contenders_by_user ON contenders (user_id);
CREATE INDEX contenders_by_submission ON contenders (submission_id);

-- The band here is a little wider than the rule's, since a row too many changes no rank.
INSERT INTO contenders (board_id, user_id, submission_id, time_us)
SELECT board_id, user_id, submission_id, time_us
FROM (
    SELECT b.id AS board_id, s.user_id, s.id AS submission_id, s.time_us,
           min(s.time_us) OVER own AS best_us,
           min(s.time_us) OVER (own ORDER BY s.id ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS earlier_us
    FROM summaries s
    JOIN boards b USING (challenge, challenge_version, device_kind, device_name, protocol)
    WHERE s.verdict = 'accepted'
    WINDOW own AS (PARTITION BY b.id, s.user_id)
) AS accepted
WHERE (earlier_us IS NULL OR time_us < earlier_us)
  AND (time_us <= best_us * 1.0051 OR time_us <= best_us + 0.101);

DROP TABLE bests;

-- The attempt whose time later ones of the same machine code and plan take, as contest.KeepTime chooses it.
CREATE TABLE kept_times (
    board_id    BIGINT NOT NULL REFERENCES boards,
    fingerprint TEXT   NOT NULL,
    attempt_id  BIGINT NOT NULL REFERENCES attempts,
    PRIMARY KEY (board_id, fingerprint)
);
CREATE INDEX kept_times_by_attempt ON kept_times (attempt_id);

INSERT INTO kept_times (board_id, fingerprint, attempt_id)
SELECT board_id, fingerprint, coalesce(min(attempt_id) FILTER (WHERE NOT noisy), min(attempt_id))
FROM (
    SELECT b.id AS board_id, a.id AS attempt_id,
           a.report_json ->> 'fingerprint' AS fingerprint,
           coalesce(a.report_json ->> 'noisy', FALSE) AS noisy
    FROM attempts a
    JOIN submissions s ON s.id = a.submission_id
    JOIN boards b USING (challenge, challenge_version, device_kind, device_name, protocol)
    WHERE a.verdict = 'accepted'
) AS accepted
WHERE fingerprint <> ''
GROUP BY board_id, fingerprint;
