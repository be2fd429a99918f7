-- name: challenges
SELECT challenge_json, texts_json, removed FROM challenges;

-- name: saveChallenge
INSERT INTO challenges (name, challenge_json, texts_json, removed) VALUES ($1, $2, $3, $4)
ON CONFLICT (name) DO UPDATE SET challenge_json = excluded.challenge_json, texts_json = excluded.texts_json, removed = excluded.removed;
