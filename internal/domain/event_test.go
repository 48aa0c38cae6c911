package domain_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"seckill/internal/domain"
)

func TestScheduleRetry_DoublesDelayUpToFractionOfEventAgeWithJitter(t *testing.T) {
	for _, testCase := range []struct {
		failureCount  int
		age, maxDelay time.Duration
	}{
		{0, 0, 500 * time.Millisecond}, {2, 2 * time.Second, 2 * time.Second}, {8, 30 * time.Second, 5 * time.Second},
		{40, 10 * time.Minute, time.Minute}, {5000, 30 * 24 * time.Hour, 10 * time.Minute},
	} {
		distinctDelays := map[time.Duration]bool{}
		for range 100 {
			delivery := domain.Delivery{OccurredAt: 1_800_000_000_000, FailureCount: testCase.failureCount}
			now := delivery.OccurredAt.Add(testCase.age)
			delivery.ScheduleRetry(now)
			delay := delivery.DueAt.Sub(now)
			distinctDelays[delay] = true
			assert.GreaterOrEqual(t, delay, testCase.maxDelay/2, "after %d failures", testCase.failureCount)
			assert.LessOrEqual(t, delay, testCase.maxDelay, "after %d failures", testCase.failureCount)
			assert.Equal(t, testCase.failureCount+1, delivery.FailureCount)
		}
		assert.Greater(t, len(distinctDelays), 10, "after %d failures", testCase.failureCount)
	}
}
