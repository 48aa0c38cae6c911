package redisstore_test

import (
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"seckill/internal/domain"
)

const (
	operation = "createPath"
	window    = 5 * time.Second
)

func TestCheckRateLimit_RejectionDoesNotExtendWindow(t *testing.T) {
	f := newSaleFixture(t, 1, domain.Sale{})
	require.NoError(t, f.RateLimiter.CheckRateLimit(operation, "a", 1, window))

	f.advanceClock(window - time.Second)
	assert.Equal(t, domain.NewRateLimitError(time.Second), f.RateLimiter.CheckRateLimit(operation, "a", 1, window))
	f.advanceClock(time.Second)
	assert.NoError(t, f.RateLimiter.CheckRateLimit(operation, "a", 1, window))
}

func TestCheckRateLimit_KeepsOneWindowPerCaller(t *testing.T) {
	const maxRequests = 2
	delays := []time.Duration{0, time.Millisecond, time.Second, window / 2, window - time.Millisecond}
	f := newSaleFixture(t, 1, domain.Sale{})
	rapid.Check(t, func(t *rapid.T) {
		f.advanceClock(window)
		windowEnds := map[string]domain.Timestamp{}
		requestCounts := map[string]int{}
		for range 20 {
			f.advanceClock(rapid.SampledFrom(delays).Draw(t, "delay"))
			require.NoError(t, f.RateLimiter.DeleteExpiredCounters(t.Context()))
			caller := rapid.SampledFrom([]string{"a", "b", "c"}).Draw(t, "caller")
			if rapid.IntRange(0, 9).Draw(t, "reset") == 9 {
				require.NoError(t, f.RateLimiter.ResetRateLimit(t.Context(), operation, caller))
				delete(windowEnds, caller)
			}
			if windowEnds[caller] <= f.now {
				windowEnds[caller] = f.now.Add(window)
				requestCounts[caller] = 0
			}
			requestCounts[caller]++
			var expectedErr error
			if requestCounts[caller] > maxRequests {
				expectedErr = domain.NewRateLimitError(windowEnds[caller].Sub(f.now))
			}
			require.Equal(t, expectedErr, f.RateLimiter.CheckRateLimit(operation, caller, maxRequests, window))
		}
	})
}

func TestCheckRateLimit_CountsConcurrentRequestsPerOperation(t *testing.T) {
	f := newSaleFixture(t, 1, domain.Sale{})
	limits := [2]struct {
		operation    string
		maxRequests  int
		allowedCount atomic.Int64
	}{{operation: "first", maxRequests: 5}, {operation: "second", maxRequests: 10}}
	var waitGroup sync.WaitGroup
	for i := range 100 {
		limit := &limits[i%2]
		waitGroup.Go(func() {
			if f.RateLimiter.CheckRateLimit(limit.operation, "a", limit.maxRequests, window) == nil {
				limit.allowedCount.Add(1)
			}
		})
	}
	waitGroup.Wait()

	assert.EqualValues(t, 5, limits[0].allowedCount.Load())
	assert.EqualValues(t, 10, limits[1].allowedCount.Load())
}

func TestCheckRateLimit_KeysExpireAfterLastRequest(t *testing.T) {
	f := newSaleFixture(t, 1, domain.Sale{})
	initialKeys := f.server.Keys()
	for range 3 {
		require.NoError(t, f.RateLimiter.CheckRateLimit(operation, "a", 1, window))
		f.advanceClock(window)
	}

	f.advanceClock(time.Minute)

	assert.Equal(t, initialKeys, f.server.Keys())
}

func TestDeleteExpiredCounters_DeletesKeysBeforeTheirTTLEnds(t *testing.T) {
	f := newSaleFixture(t, 1, domain.Sale{})
	initialKeys := f.server.Keys()
	for range 2 {
		require.NoError(t, f.RateLimiter.CheckRateLimit(operation, "a", 1, window))
		f.advanceClock(window)
	}
	f.advanceClock(window)
	require.Len(t, f.server.Keys(), len(initialKeys)+2)

	require.NoError(t, f.RateLimiter.DeleteExpiredCounters(t.Context()))

	assert.Equal(t, initialKeys, f.server.Keys())
}
