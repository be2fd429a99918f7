-- Columns named *_at hold microseconds since 1970, UTC.

-- +goose Up

CREATE TABLE users (
    id         INTEGER PRIMARY KEY,
    name       TEXT    NOT NULL,
    created_at BIGINT  NOT NULL
);

CREATE TABLE identities (
    provider TEXT   NOT NULL,
    subject  TEXT   NOT NULL,
    user_id  BIGINT NOT NULL REFERENCES users,
    PRIMARY KEY (provider, subject)
);
CREATE INDEX identities_by_user ON identities (user_id);

CREATE TABLE submissions (
    id          INTEGER PRIMARY KEY,
    user_id     BIGINT  NOT NULL REFERENCES users,
    provider    TEXT    NOT NULL,
    request_key TEXT    NOT NULL,
    challenge   TEXT    NOT NULL,
    file        TEXT    NOT NULL,
    received_at BIGINT  NOT NULL,
    UNIQUE (user_id, provider, request_key)
);
CREATE INDEX submissions_by_user ON submissions (user_id, id, challenge);
CREATE INDEX submissions_by_time ON submissions (user_id, received_at);

-- Sources are large, so they stay out of the rows that lists read.
CREATE TABLE entries (
    submission_id INTEGER PRIMARY KEY REFERENCES submissions,
    entry_json    TEXT    NOT NULL
);

-- The submissions that are owed a verdict. The queue is rebuilt from these.
CREATE TABLE pending (
    submission_id INTEGER PRIMARY KEY REFERENCES submissions,
    user_id       BIGINT  NOT NULL REFERENCES users,
    failures      INTEGER NOT NULL DEFAULT 0,
    set_aside     BOOLEAN NOT NULL DEFAULT FALSE
);
CREATE INDEX pending_by_user ON pending (user_id);

-- The verdicts that a front end has yet to deliver.
CREATE TABLE replies (
    submission_id INTEGER PRIMARY KEY REFERENCES submissions,
    provider      TEXT    NOT NULL,
    reply_to      TEXT    NOT NULL
);
CREATE INDEX replies_by_provider ON replies (provider, submission_id);

CREATE TABLE attempts (
    id                INTEGER PRIMARY KEY,
    submission_id     BIGINT  NOT NULL REFERENCES submissions,
    recorded_at       BIGINT  NOT NULL,
    challenge_version TEXT    NOT NULL,
    device_kind       TEXT    NOT NULL,
    device_name       TEXT    NOT NULL,
    protocol          INTEGER NOT NULL,
    verdict           TEXT    NOT NULL,
    time_us           DOUBLE PRECISION,
    tflops            DOUBLE PRECISION NOT NULL,
    baseline_name     TEXT,
    baseline_us       DOUBLE PRECISION,
    baseline_share    DOUBLE PRECISION,
    flagged           BOOLEAN NOT NULL,
    personal_best     BOOLEAN NOT NULL,
    report_json       TEXT    NOT NULL
);
CREATE INDEX attempts_by_submission ON attempts (submission_id, id);

-- +goose StatementBegin
CREATE TRIGGER attempts_are_never_changed BEFORE UPDATE ON attempts
BEGIN
    SELECT RAISE(ABORT, 'attempts are append-only');
END;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE TRIGGER attempts_are_never_deleted BEFORE DELETE ON attempts
BEGIN
    SELECT RAISE(ABORT, 'attempts are append-only');
END;
-- +goose StatementEnd

-- Boards and bests follow from the attempts, and are written in the same transaction.
CREATE TABLE boards (
    id                INTEGER PRIMARY KEY,
    challenge         TEXT    NOT NULL,
    challenge_version TEXT    NOT NULL,
    device_kind       TEXT    NOT NULL,
    device_name       TEXT    NOT NULL,
    protocol          INTEGER NOT NULL,
    used_at           BIGINT  NOT NULL,
    UNIQUE (challenge, challenge_version, device_kind, device_name, protocol)
);

CREATE TABLE bests (
    board_id      BIGINT NOT NULL REFERENCES boards,
    user_id       BIGINT NOT NULL REFERENCES users,
    submission_id BIGINT NOT NULL REFERENCES submissions,
    time_us       DOUBLE PRECISION NOT NULL,
    PRIMARY KEY (board_id, user_id)
);
CREATE INDEX bests_by_time ON bests (board_id, time_us, submission_id, user_id);
CREATE INDEX bests_by_user ON bests (user_id);
CREATE INDEX bests_by_submission ON bests (submission_id);

-- Each submission with its user's name, its wait and its latest attempt.
CREATE VIEW summaries AS
SELECT s.id, s.user_id, u.name AS user_name, s.challenge, s.file, s.received_at,
       p.failures, p.set_aside,
       a.challenge_version, a.device_kind, a.device_name, a.protocol, a.verdict, a.time_us, a.tflops,
       a.baseline_name, a.baseline_us, a.baseline_share, a.flagged, a.personal_best
FROM submissions s
JOIN users u ON u.id = s.user_id
LEFT JOIN pending p ON p.submission_id = s.id
LEFT JOIN attempts a ON a.id = (SELECT max(id) FROM attempts WHERE submission_id = s.id);
