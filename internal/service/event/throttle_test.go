package event

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/internal/domain"
)

func TestParseRetryAfter(t *testing.T) {
	now := time.Date(2030, time.January, 1, 0, 0, 0, 0, time.UTC)
	formatDate := func(offset time.Duration) string { return now.Add(offset).Format(http.TimeFormat) }
	for _, test := range []struct {
		retryAfter, date string
		expected         time.Duration
	}{
		{retryAfter: ""},
		{retryAfter: "soon"},
		{retryAfter: "-5"},
		{retryAfter: "120", expected: 2 * time.Minute},
		{retryAfter: "86400", expected: maxRetryAfter},
		{retryAfter: "99999999999999999999999", expected: maxRetryAfter},
		{retryAfter: formatDate(time.Minute), expected: time.Minute},
		{retryAfter: formatDate(-time.Minute)},
		{retryAfter: formatDate(24 * time.Hour), expected: maxRetryAfter},
		{retryAfter: formatDate(-time.Hour + time.Minute), date: formatDate(-time.Hour), expected: time.Minute},
	} {
		header := http.Header{"Retry-After": {test.retryAfter}, "Date": {test.date}}
		assert.Equal(t, test.expected, parseRetryAfter(header, now), "%v", header)
	}
}

func TestThrottle_DoublesDefaultPauseUntilSuccess(t *testing.T) {
	var throttle throttle
	var now domain.Timestamp
	requirePause := func(expected time.Duration) {
		// Concurrent requests that are rejected together start one pause.
		for range 3 {
			require.Error(t, throttle.checkResponse(&http.Response{StatusCode: http.StatusTooManyRequests}, now))
		}
		now = now.Add(expected)
		require.Error(t, throttle.checkPause(now-1))
		require.NoError(t, throttle.checkPause(now))
	}

	for _, seconds := range []int{1, 2, 4, 8, 16, 30, 30} {
		requirePause(time.Duration(seconds) * time.Second)
	}
	require.NoError(t, throttle.checkResponse(&http.Response{StatusCode: http.StatusOK}, now))
	requirePause(time.Second)
}
