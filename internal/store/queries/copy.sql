-- name: used
SELECT (SELECT max(id) FROM users) IS NOT NULL OR revision > 0 FROM settings WHERE id = 1;

-- name: clearSettings
DELETE FROM settings WHERE id = 1;
