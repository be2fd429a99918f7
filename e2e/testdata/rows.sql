-- Each submission to vector-add, with the count of its verdicts and its time.
SELECT s.id, s.request_key, u.name, count(a.id), count(a.id) FILTER (WHERE a.verdict = 'accepted'), coalesce(min(a.time_us), 0)
FROM submissions s
JOIN users u ON u.id = s.user_id
LEFT JOIN attempts a ON a.submission_id = s.id
WHERE s.challenge = 'vector-add'
GROUP BY s.id, s.request_key, u.name;
