package domain_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"seckill/internal/domain"
)

func TestComputePollInterval_GrowsWithPositionUpToQuarterOfAdmission(t *testing.T) {
	for _, seconds := range []int{1, 60, 3600} {
		sale := domain.Sale{StartsAt: now, AdmissionSeconds: seconds}
		computeInterval := func(position int64, at domain.Timestamp) time.Duration {
			return sale.ComputePollInterval(domain.QueueStatus{State: domain.QueueStateWaiting, Position: position}, at)
		}
		maxInterval := time.Duration(seconds) * time.Second / 4

		assert.Positive(t, computeInterval(1, now))
		assert.Less(t, computeInterval(1, now), computeInterval(10, now))
		assert.Less(t, computeInterval(10, now), computeInterval(1_000_000, now))
		assert.LessOrEqual(t, computeInterval(1_000_000, now), maxInterval)
		assert.LessOrEqual(t, computeInterval(0, now.Add(-time.Hour)), maxInterval)
	}
}
