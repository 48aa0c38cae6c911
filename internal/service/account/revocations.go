package account

import (
	"context"
	"maps"
	"sync"
	"time"

	"seckill/internal/domain"
	"seckill/internal/repo/sqlstore"
)

const (
	// revocationSyncOverlap is read again in each sync, for a revocation that commits some time after its ChangedAt.
	revocationSyncOverlap      = 15 * time.Second
	revocationEvictionInterval = 10 * time.Minute
)

// revocationCache is this node's copy of the stored revocations, so that verifying a token queries no store.
type revocationCache struct {
	mu        sync.RWMutex
	bySubject map[string]domain.Revocation

	// Only SyncRevocations uses these.
	syncedAt, evictedAt domain.Timestamp
}

func newRevocationCache() *revocationCache {
	return &revocationCache{bySubject: map[string]domain.Revocation{}}
}

func (c *revocationCache) isRevoked(subject string, now domain.Timestamp) bool {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.bySubject[subject].EndsAt > now
}

// applyRevocations keeps the most recently changed revocation of each subject.
func (c *revocationCache) applyRevocations(revocations []domain.Revocation) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, revocation := range revocations {
		if revocation.ChangedAt >= c.bySubject[revocation.Subject].ChangedAt {
			c.bySubject[revocation.Subject] = revocation
		}
	}
}

func (c *revocationCache) evictEnded(now domain.Timestamp) {
	c.mu.Lock()
	defer c.mu.Unlock()
	maps.DeleteFunc(c.bySubject, func(_ string, revocation domain.Revocation) bool { return revocation.EndsAt <= now })
	c.evictedAt = now
}

// saveRevocations stores revocations, which this node enforces from the commit and the others from their next sync.
func (s *Service) saveRevocations(ctx context.Context, revocations ...domain.Revocation) error {
	if err := s.Sessions.SaveRevocations(ctx, revocations...); err != nil {
		return err
	}
	sqlstore.RunAfterCommit(ctx, func(context.Context) { s.revocations.applyRevocations(revocations) })
	return nil
}

// SyncRevocations loads the logouts and bans that other nodes have stored. It is not safe for concurrent use.
func (s *Service) SyncRevocations(ctx context.Context) error {
	now := s.Clock.Now()
	changed, err := s.Sessions.ListRevocations(ctx, min(s.revocations.syncedAt, now).Add(-revocationSyncOverlap))
	if err != nil {
		return err
	}
	s.revocations.applyRevocations(changed)
	s.revocations.syncedAt = now
	if now.Sub(s.revocations.evictedAt) > revocationEvictionInterval {
		s.revocations.evictEnded(now)
	}
	return nil
}
