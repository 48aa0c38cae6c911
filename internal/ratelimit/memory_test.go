package ratelimit

import (
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/internal/domain"
)

func TestCheckRateLimit_RejectsCallerUntilWindowEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		limiter := NewMemoryLimiter()
		checkLimit := func(operation, caller string) error {
			return limiter.CheckRateLimit(operation, caller, 2, 5*time.Second)
		}
		require.NoError(t, checkLimit("purchase", "a"))
		require.NoError(t, checkLimit("purchase", "a"))

		time.Sleep(2 * time.Second)
		assert.Equal(t, domain.NewRateLimitError(3*time.Second), checkLimit("purchase", "a"))
		assert.NoError(t, checkLimit("purchase", "b"))
		assert.NoError(t, checkLimit("getResult", "a"))

		time.Sleep(3 * time.Second)
		assert.NoError(t, checkLimit("purchase", "a"))
	})
}

func TestCheckRateLimit_FullTableAcceptsNewCallersAndKeepsLimitedCaller(t *testing.T) {
	limiter := NewMemoryLimiter()
	checkLimit := func(caller string) error { return limiter.CheckRateLimit("purchase", caller, 1, time.Hour) }
	require.NoError(t, checkLimit("limited"))
	require.Error(t, checkLimit("limited"))

	for caller := range 2 * bucketCount * countersPerBucket {
		require.NoError(t, checkLimit(strconv.Itoa(caller)))
	}

	assert.Error(t, checkLimit("limited"))
}
