-- +goose Up

-- The last good version of each challenge that an organiser has added.
CREATE TABLE challenges (
    name           TEXT    PRIMARY KEY,
    challenge_json TEXT    NOT NULL,
    texts_json     TEXT    NOT NULL,
    removed        BOOLEAN NOT NULL
);

-- Of a challenge's boards on one device, the oldest that is not replaced is shown.
ALTER TABLE boards ADD COLUMN replaced BOOLEAN NOT NULL DEFAULT FALSE;
UPDATE boards SET replaced = EXISTS (
    SELECT 1 FROM boards later
    WHERE (later.challenge, later.device_kind, later.device_name) = (boards.challenge, boards.device_kind, boards.device_name)
      AND (later.used_at, later.id) > (boards.used_at, boards.id)
);

CREATE INDEX submissions_by_challenge ON submissions (challenge, id, user_id);

-- Generated, since the attempts that are there cannot be changed.
ALTER TABLE attempts ADD COLUMN gb_s DOUBLE PRECISION GENERATED ALWAYS AS (report_json ->> 'gb_s');

-- Each submission with its user's name, its wait and its first attempt, which is the verdict that its author was sent.
DROP VIEW summaries;
CREATE VIEW summaries AS
SELECT s.id, s.user_id, u.name AS user_name, s.challenge, s.file, s.received_at,
       p.failures, p.set_aside,
       a.challenge_version, a.device_kind, a.device_name, a.protocol, a.verdict, a.time_us, a.tflops, a.gb_s,
       a.baseline_name, a.baseline_us, a.baseline_share, a.flagged, a.personal_best
FROM submissions s
JOIN users u ON u.id = s.user_id
LEFT JOIN pending p ON p.submission_id = s.id
LEFT JOIN attempts a ON a.id = (SELECT min(id) FROM attempts WHERE submission_id = s.id);
