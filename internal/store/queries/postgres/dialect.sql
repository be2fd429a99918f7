-- name: submissions
SELECT * FROM results WHERE id = ANY (ARRAY(SELECT json_array_elements_text($1::text::json)::bigint));

-- name: names
SELECT id, name FROM users WHERE id = ANY (ARRAY(SELECT json_array_elements_text($1::text::json)::bigint));

-- name: lastID
SELECT coalesce(pg_sequence_last_value(pg_get_serial_sequence($1, 'id')), 0);

-- name: setLastID
SELECT setval(pg_get_serial_sequence($1, 'id'), $2);

-- name: lockWriters
SELECT pg_advisory_xact_lock(0, 0);

-- name: lockIdentity
SELECT pg_advisory_xact_lock(1, hashtext($1::text || ' ' || $2::text));

-- name: takeLead
UPDATE leader SET holder = $1, until = now() + make_interval(secs => $2) WHERE holder = $1 OR until < now();

-- name: resign
UPDATE leader SET until = '-infinity' WHERE holder = $1;

-- name: settle
ANALYZE;
