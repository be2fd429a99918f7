-- name: challenges
SELECT challenge_json, removed FROM challenges;

-- name: saveChallenge
INSERT INTO challenges (name, challenge_json, removed) VALUES ($1, $2, $3)
ON CONFLICT (name) DO UPDATE SET challenge_json = excluded.challenge_json, removed = excluded.removed;
