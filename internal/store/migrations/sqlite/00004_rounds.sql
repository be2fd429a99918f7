-- +goose Up

-- "verified" follows from the columns before it, by contest.Account.Verified.
ALTER TABLE users ADD COLUMN folded_name     TEXT    NOT NULL DEFAULT '';
ALTER TABLE users ADD COLUMN house           TEXT    NOT NULL DEFAULT '';
ALTER TABLE users ADD COLUMN organiser       BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE users ADD COLUMN private_sources BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE users ADD COLUMN unix_realm      TEXT;
ALTER TABLE users ADD COLUMN unix_uid        BIGINT;
ALTER TABLE users ADD COLUMN unix_name       TEXT;
ALTER TABLE users ADD COLUMN by_role         BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE users ADD COLUMN by_organiser    BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE users ADD COLUMN revoked         BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE users ADD COLUMN banned          BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE users ADD COLUMN verified        BOOLEAN NOT NULL DEFAULT FALSE;
UPDATE users SET folded_name = lower(name);
CREATE INDEX users_by_name ON users (house, folded_name, id);
CREATE UNIQUE INDEX users_by_unix_account ON users (unix_realm, unix_uid);
CREATE INDEX verified_users ON users (id) WHERE verified;
CREATE INDEX banned_users ON users (id) WHERE banned;

INSERT INTO identities (provider, subject, user_id) SELECT 'warpcup', CAST(id AS TEXT), id FROM users;

-- An invitation or a relay has the user 0, and a token that never expires the time 0. Ids are never used twice.
CREATE TABLE tokens (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    hash       TEXT    NOT NULL UNIQUE,
    kind       TEXT    NOT NULL,
    user_id    BIGINT  NOT NULL,
    label      TEXT    NOT NULL,
    created_at BIGINT  NOT NULL,
    expires_at BIGINT  NOT NULL,
    uses       INTEGER NOT NULL
);
CREATE INDEX tokens_by_user ON tokens (user_id, id);

CREATE TABLE settings (
    id            INTEGER PRIMARY KEY CHECK (id = 1),
    revision      BIGINT  NOT NULL,
    settings_json TEXT    NOT NULL
);
INSERT INTO settings (id, revision, settings_json) VALUES (1, 0, '{}');

CREATE TABLE acts (
    id       INTEGER PRIMARY KEY,
    acted_at BIGINT  NOT NULL,
    actor    TEXT    NOT NULL,
    action   TEXT    NOT NULL,
    subject  TEXT    NOT NULL,
    reason   TEXT    NOT NULL
);

-- +goose StatementBegin
CREATE TRIGGER acts_are_never_changed BEFORE UPDATE ON acts
BEGIN
    SELECT RAISE(ABORT, 'the audit log is append-only');
END;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE TRIGGER acts_are_never_deleted BEFORE DELETE ON acts
BEGIN
    SELECT RAISE(ABORT, 'the audit log is append-only');
END;
-- +goose StatementEnd

CREATE TABLE rounds (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    round_json TEXT    NOT NULL
);

-- When each round holds each of its challenges. Those of one challenge never overlap.
CREATE TABLE spans (
    round_id  BIGINT NOT NULL REFERENCES rounds ON DELETE CASCADE,
    challenge TEXT   NOT NULL,
    from_at   BIGINT NOT NULL,
    until_at  BIGINT NOT NULL,
    PRIMARY KEY (round_id, challenge)
);
CREATE INDEX spans_by_challenge ON spans (challenge, from_at);

CREATE TABLE finals (
    round_id   BIGINT NOT NULL REFERENCES rounds ON DELETE CASCADE,
    challenge  TEXT   NOT NULL,
    final_json TEXT   NOT NULL,
    PRIMARY KEY (round_id, challenge)
);

CREATE TABLE notices (
    id            INTEGER PRIMARY KEY,
    key           TEXT    NOT NULL UNIQUE,
    kind          TEXT    NOT NULL,
    happened_at   BIGINT  NOT NULL,
    round_id      BIGINT  NOT NULL,
    submission_id BIGINT  NOT NULL,
    announced     BOOLEAN NOT NULL DEFAULT FALSE
);
CREATE INDEX notices_due ON notices (happened_at) WHERE NOT announced;

-- "disqualified" is the reason, or empty.
ALTER TABLE submissions ADD COLUMN test         BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE submissions ADD COLUMN disqualified TEXT    NOT NULL DEFAULT '';
DROP INDEX submissions_by_challenge;
CREATE INDEX submissions_by_challenge ON submissions (challenge, received_at);

-- What organisers want judged afresh. No time that was kept up to that attempt applies to it.
CREATE TABLE rejudges (
    submission_id INTEGER PRIMARY KEY REFERENCES submissions,
    challenge     TEXT    NOT NULL,
    after_attempt BIGINT  NOT NULL
);
CREATE INDEX rejudges_by_challenge ON rejudges (challenge, submission_id);

-- What lists need of a report gets columns, so that none parses its JSON. Only an accepted attempt has a fingerprint here.
DROP VIEW summaries;
DROP TRIGGER attempts_are_never_changed;
ALTER TABLE attempts DROP COLUMN gb_s;
ALTER TABLE attempts ADD COLUMN gb_s        DOUBLE PRECISION;
ALTER TABLE attempts ADD COLUMN low_us      DOUBLE PRECISION;
ALTER TABLE attempts ADD COLUMN high_us     DOUBLE PRECISION;
ALTER TABLE attempts ADD COLUMN fingerprint TEXT;
ALTER TABLE attempts ADD COLUMN house       BOOLEAN NOT NULL DEFAULT FALSE;
UPDATE attempts
SET gb_s = report_json ->> 'gb_s',
    low_us = report_json ->> '$.interval_us[0]',
    high_us = report_json ->> '$.interval_us[1]',
    fingerprint = nullif(report_json ->> 'fingerprint', '')
WHERE verdict = 'accepted';
CREATE INDEX attempts_by_fingerprint ON attempts (fingerprint, house DESC, submission_id) WHERE fingerprint IS NOT NULL;

-- +goose StatementBegin
CREATE TRIGGER attempts_are_never_changed BEFORE UPDATE ON attempts
BEGIN
    SELECT RAISE(ABORT, 'attempts are append-only');
END;
-- +goose StatementEnd

-- Each submission with its user and its wait, once for each attempt that no later one on the same board has replaced.
-- "matched" is the house kernel, or else the earlier entry of another user, that first had the attempt's fingerprint.
CREATE VIEW results AS
SELECT s.id, s.user_id, u.name AS user_name, u.house <> '' AS house, s.challenge, s.file, s.received_at, s.test, s.disqualified,
       p.failures, p.set_aside,
       a.id AS attempt_id, a.challenge_version, a.device_kind, a.device_name, a.protocol, a.verdict,
       a.time_us, a.low_us, a.high_us, a.tflops, a.gb_s, a.baseline_name, a.baseline_us, a.baseline_share, a.flagged, a.personal_best,
       (
           SELECT CASE
               WHEN u.house <> '' THEN NULL
               WHEN earliest.house THEN (SELECT name FROM users WHERE id = other.user_id)
               WHEN other.user_id <> s.user_id AND other.id < s.id THEN ''
           END
           FROM attempts earliest
           JOIN submissions other ON other.id = earliest.submission_id
           WHERE earliest.fingerprint = a.fingerprint AND other.disqualified = ''
           ORDER BY earliest.house DESC, earliest.submission_id
           LIMIT 1
       ) AS matched
FROM submissions s
JOIN users u ON u.id = s.user_id
LEFT JOIN pending p ON p.submission_id = s.id
LEFT JOIN attempts a ON a.submission_id = s.id AND NOT EXISTS (
    SELECT 1 FROM attempts later
    WHERE later.submission_id = a.submission_id AND later.id > a.id
      AND (later.challenge_version, later.device_kind, later.device_name, later.protocol)
        = (a.challenge_version, a.device_kind, a.device_name, a.protocol)
);

-- The two counts of contest.Stamp.
ALTER TABLE boards ADD COLUMN generation BIGINT NOT NULL DEFAULT 0;
ALTER TABLE boards ADD COLUMN steps      BIGINT NOT NULL DEFAULT 0;

-- Each user's contest.Front on each board: of all time, which is round 0, and within each round. It follows from the attempts.
CREATE TABLE steps (
    board_id      BIGINT NOT NULL REFERENCES boards,
    round_id      BIGINT NOT NULL,
    user_id       BIGINT NOT NULL,
    submission_id BIGINT NOT NULL,
    attempt_id    BIGINT NOT NULL,
    received_at   BIGINT NOT NULL,
    time_us       DOUBLE PRECISION NOT NULL,
    PRIMARY KEY (board_id, round_id, user_id, submission_id)
);
CREATE INDEX steps_by_attempt ON steps (board_id, round_id, attempt_id);

INSERT INTO steps (board_id, round_id, user_id, submission_id, attempt_id, received_at, time_us)
SELECT board_id, 0, user_id, submission_id, attempt_id, received_at, time_us
FROM (
    SELECT b.id AS board_id, s.user_id, s.id AS submission_id, a.id AS attempt_id, s.received_at, a.time_us,
           min(a.time_us) OVER (PARTITION BY b.id, s.user_id ORDER BY s.id ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS earlier_us
    FROM attempts a
    JOIN submissions s ON s.id = a.submission_id
    JOIN boards b USING (challenge, challenge_version, device_kind, device_name, protocol)
    WHERE a.verdict = 'accepted'
) AS accepted
WHERE earlier_us IS NULL OR time_us < earlier_us;

DROP TABLE contenders;

CREATE VIEW accounts AS
SELECT u.*, coalesce((SELECT subject FROM identities WHERE user_id = u.id AND provider = 'discord'), '') AS discord_id
FROM users u;
