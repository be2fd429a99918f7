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
