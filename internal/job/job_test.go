package job_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/prometheus/client_golang/prometheus/testutil"
	"github.com/stretchr/testify/assert"

	"seckill/internal/job"
	"seckill/internal/metrics"
)

// fakeLocker grants every lock except heldElsewhere.
type fakeLocker struct{ heldElsewhere string }

func (l fakeLocker) RunIfLockAcquired(ctx context.Context, lockName string, fn func(context.Context) error) error {
	if lockName == l.heldElsewhere {
		return nil
	}
	return fn(ctx)
}

// runThreeIntervals runs the job on a simulated clock, at 0, 1 and 2 seconds.
func runThreeIntervals(t *testing.T, j job.Job) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 2500*time.Millisecond)
		defer cancel()
		j.Interval = time.Second
		j.RunPeriodically(ctx, fakeLocker{heldElsewhere: "held"})
	})
}

func TestRunPeriodically_ContinuesAfterFailureAndCountsResults(t *testing.T) {
	metrics.JobRuns.Reset()
	results := []error{errors.New("store unavailable"), nil, nil}

	runThreeIntervals(t, job.Job{Name: "example", Run: func(context.Context) error {
		err := results[0]
		results = results[1:]
		return err
	}})

	assert.EqualValues(t, 1, testutil.ToFloat64(metrics.JobRuns.WithLabelValues("example", "failure")))
	assert.EqualValues(t, 2, testutil.ToFloat64(metrics.JobRuns.WithLabelValues("example", "success")))
}

func TestRunPeriodically_RunsOnlyWhenDueAndLocked(t *testing.T) {
	for name, testCase := range map[string]struct {
		lockName         string
		isDue            bool
		expectedRunCount int
	}{
		"due and lock acquired": {"free", true, 3},
		"lock held elsewhere":   {"held", true, 0},
		"not due":               {"free", false, 0},
	} {
		t.Run(name, func(t *testing.T) {
			runCount := 0

			runThreeIntervals(t, job.Job{
				LockName: testCase.lockName,
				IsDue:    func(context.Context) (bool, error) { return testCase.isDue, nil },
				Run:      func(context.Context) error { runCount++; return nil },
			})

			assert.Equal(t, testCase.expectedRunCount, runCount)
		})
	}
}
