// Package job runs background work, and gives each job its lock, its error log and its metrics.
package job

import (
	"context"
	"time"
)

// Job is work that a node repeats until it shuts down.
type Job struct {
	// Name identifies the job in logs and metrics.
	Name string
	// Interval is the time between the starts of two runs. A run that takes longer is followed by the next at once.
	Interval time.Duration
	// IsDue, if set, is called before each run, and without the lock. The run is skipped unless it returns true.
	IsDue func(context.Context) (bool, error)
	// LockName, if set, makes a node skip a run while another node holds that lock. The lock can expire, so Run must
	// be idempotent.
	LockName string
	Run      func(context.Context) error
}

// Locker provides locks that all nodes share.
type Locker interface {
	RunIfLockAcquired(ctx context.Context, lockName string, fn func(context.Context) error) error
}

// RunPeriodically runs the job at once and then at its Interval, until ctx ends. A failed run does not stop it.
func (j Job) RunPeriodically(ctx context.Context, locker Locker) {
	reporter := NewReporter(j.Name)
	for {
		startedAt := time.Now()
		err := j.runOnce(ctx, locker)
		if ctx.Err() != nil {
			return
		}
		reporter.ReportResult(err)
		if !Sleep(ctx, j.Interval-time.Since(startedAt)) {
			return
		}
	}
}

func (j Job) runOnce(ctx context.Context, locker Locker) error {
	if j.IsDue != nil {
		isDue, err := j.IsDue(ctx)
		if !isDue {
			return err
		}
	}
	if j.LockName == "" {
		return j.Run(ctx)
	}
	return locker.RunIfLockAcquired(ctx, j.LockName, j.Run)
}

// Sleep waits for duration, and returns false if ctx ends first.
func Sleep(ctx context.Context, duration time.Duration) bool {
	if duration <= 0 {
		return ctx.Err() == nil
	}
	timer := time.NewTimer(duration)
	defer timer.Stop()
	select {
	case <-ctx.Done():
		return false
	case <-timer.C:
		return true
	}
}
