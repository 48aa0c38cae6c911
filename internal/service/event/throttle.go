package event

import (
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"sync"
	"time"

	"seckill/internal/domain"
)

const (
	// maxRetryAfter bounds the delay that one response can impose.
	maxRetryAfter = 10 * time.Minute
	// The pause after a 429 without Retry-After doubles between these bounds, until a delivery succeeds.
	minDefaultPause = time.Second
	maxDefaultPause = 30 * time.Second
)

// statusError is a webhook response whose status is not 2xx.
type statusError struct {
	status  int
	retryAt domain.Timestamp // the earliest time of the next attempt
}

func (e *statusError) Error() string {
	return fmt.Sprintf("webhook responded with status %d", e.status)
}

// isRateLimit reports whether retryAt applies to all events, not only to the rejected one.
func (e *statusError) isRateLimit() bool { return e.status == http.StatusTooManyRequests }

// parseRetryAfter returns the delay in the Retry-After header, up to maxRetryAfter, or 0 if it is absent or invalid.
// An HTTP date is relative to the Date header, which cancels the receiver's clock skew, or else to now.
func parseRetryAfter(header http.Header, now time.Time) time.Duration {
	value := header.Get("Retry-After")
	seconds, err := strconv.ParseUint(value, 10, 32)
	if err == nil || errors.Is(err, strconv.ErrRange) {
		return min(time.Duration(seconds)*time.Second, maxRetryAfter)
	}
	retryAt, err := http.ParseTime(value)
	if err != nil {
		return 0
	}
	if sentAt, err := http.ParseTime(header.Get("Date")); err == nil {
		now = sentAt
	}
	return min(max(retryAt.Sub(now), 0), maxRetryAfter)
}

// throttle stops this node's requests as soon as one gets a 429. The other nodes read the pause from the database.
type throttle struct {
	mutex        sync.Mutex
	pausedUntil  domain.Timestamp
	defaultPause time.Duration
}

// checkPause returns a statusError if requests are paused at now.
func (t *throttle) checkPause(now domain.Timestamp) error {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if now < t.pausedUntil {
		return &statusError{status: http.StatusTooManyRequests, retryAt: t.pausedUntil}
	}
	return nil
}

// checkResponse returns a statusError unless the status of response is 2xx, and starts or extends the pause on a 429.
func (t *throttle) checkResponse(response *http.Response, now domain.Timestamp) error {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if response.StatusCode/100 == 2 {
		t.defaultPause = 0
		return nil
	}
	retryAfter := parseRetryAfter(response.Header, now.Time())
	rejection := &statusError{status: response.StatusCode, retryAt: now.Add(retryAfter)}
	if !rejection.isRateLimit() {
		return rejection
	}
	if retryAfter == 0 && now >= t.pausedUntil {
		t.defaultPause = min(max(2*t.defaultPause, minDefaultPause), maxDefaultPause)
		rejection.retryAt = now.Add(t.defaultPause)
	}
	t.pausedUntil = max(t.pausedUntil, rejection.retryAt)
	rejection.retryAt = t.pausedUntil
	return rejection
}
