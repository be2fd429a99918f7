package discordtest

import (
	"fmt"
	"math"
	"net/http"
	"strconv"
	"time"
)

// Discord does not publish its buckets' sizes. These are small, so that a bot meets them.
const (
	bucketSize   = 5
	bucketWindow = 250 * time.Millisecond
)

type bucket struct {
	used   int
	resets time.Time
}

// rateLimits go by the real clock, which is the one that the bot waits by.
type rateLimits struct {
	buckets map[string]*bucket
	// globalUntil holds back the requests that carry the bot token.
	globalUntil time.Time
}

func (l *rateLimits) bucket(r *request) *bucket {
	key := r.Method + " " + r.URL.Path
	if r.route == GetMember {
		key = string(r.route) + r.PathValue("guild_id")
	}
	if b := l.buckets[key]; b == nil || !time.Now().Before(b.resets) {
		l.buckets[key] = &bucket{resets: time.Now().Add(bucketWindow)}
	}
	return l.buckets[key]
}

// take counts a request. Requests sent side by side may overrun a bucket in
// good faith, so only one that ignores a 429 is a violation.
func (l *rateLimits) take(header http.Header, r *request) (over response, limited bool) {
	if wait := time.Until(l.globalUntil); wait > 0 && r.route.needsBotToken() {
		over = tooMany(header, wait, true)
		over.violation = fmt.Sprintf("sent %s before the global rate limit ended", wait)
		return over, true
	}
	b := l.bucket(r)
	b.used++
	header.Set("X-RateLimit-Bucket", fmt.Sprintf("%x", r.route))
	header.Set("X-RateLimit-Limit", strconv.Itoa(bucketSize))
	header.Set("X-RateLimit-Remaining", strconv.Itoa(max(0, bucketSize-b.used)))
	header.Set("X-RateLimit-Reset-After", fmt.Sprintf("%.3f", seconds(time.Until(b.resets))))
	if b.used <= bucketSize {
		return response{}, false
	}
	over = tooMany(header, time.Until(b.resets), false)
	if b.used > toldToWait {
		over.violation = "sent before the wait that a 429 asked for had passed"
	}
	return over, true
}

// toldToWait is a bucket's use after an injected 429, and more than any honest overrun.
const toldToWait = 10 * bucketSize

// seconds rounds up to the millisecond, as Discord's figures do.
func seconds(d time.Duration) float64 { return math.Ceil(d.Seconds()*1000) / 1000 }

func tooMany(header http.Header, wait time.Duration, global bool) response {
	header.Set("Via", "1.1 stand-in")
	header.Set("Retry-After", strconv.Itoa(int(math.Ceil(wait.Seconds()))))
	header.Set("X-RateLimit-Scope", "user")
	if global {
		header.Del("X-RateLimit-Bucket")
		header.Set("X-RateLimit-Scope", "global")
		header.Set("X-RateLimit-Global", "true")
	}
	body := object{"message": "You are being rate limited.", "retry_after": seconds(wait), "global": global}
	return response{status: http.StatusTooManyRequests, body: body}
}
