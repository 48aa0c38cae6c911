package redisstore

import (
	"context"
	"errors"
	"time"

	"github.com/bsm/redislock"

	"seckill/internal/job"
)

const (
	// lockTTL bounds how long the lock of a crashed node blocks the other nodes.
	lockTTL             = 1500 * time.Millisecond
	lockRefreshInterval = lockTTL / 3
)

// Locker provides advisory locks, which keep nodes from duplicating background work.
type Locker struct {
	client *Client
	keys   *keyspace
}

// RunIfLockAcquired calls fn while holding lockName, and returns nil without calling fn if another node holds it.
// The lock can expire, and fn is called without it if Redis is unavailable, so fn must be safe to run concurrently.
func (l *Locker) RunIfLockAcquired(ctx context.Context, lockName string, fn func(context.Context) error) error {
	lock, err := redislock.Obtain(ctx, l.client.redis, l.keys.buildLockKey(lockName), lockTTL, nil)
	if errors.Is(err, redislock.ErrNotObtained) {
		return nil
	}
	if err != nil {
		return fn(ctx)
	}
	refreshCtx, stopRefreshing := context.WithCancel(ctx)
	defer func() {
		stopRefreshing()
		_ = lock.Release(context.WithoutCancel(ctx)) // on failure, the lock expires after lockTTL
	}()
	go func() {
		for job.Sleep(refreshCtx, lockRefreshInterval) {
			_ = lock.Refresh(refreshCtx, lockTTL, nil) // on failure, fn continues without the lock
		}
	}()
	return fn(ctx)
}
