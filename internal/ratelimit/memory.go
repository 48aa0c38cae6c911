// Package ratelimit enforces fixed-window rate limits in the memory of one node.
package ratelimit

import (
	"hash/maphash"
	"sync"
	"time"

	"seckill/internal/domain"
)

// The table takes 7 MB and holds 262,144 counters.
const (
	bucketCount       = 1 << 16
	countersPerBucket = 4
)

// MemoryLimiter counts requests in a hash table of fixed size. A full bucket evicts its lowest counter, so many callers
// with one request each cannot evict a caller who is over the limit. It is safe for concurrent use.
type MemoryLimiter struct {
	seed      maphash.Seed
	createdAt time.Time
	buckets   [bucketCount]bucket
}

type bucket struct {
	mutex    sync.Mutex
	counters [countersPerBucket]counter
}

type counter struct {
	key          uint64
	windowEnd    time.Duration // since MemoryLimiter.createdAt
	requestCount int
}

// NewMemoryLimiter returns a limiter with no requests counted.
func NewMemoryLimiter() *MemoryLimiter {
	return &MemoryLimiter{seed: maphash.MakeSeed(), createdAt: time.Now()}
}

// CheckRateLimit counts one request, and returns a rate-limit error if caller has sent more than maxCount requests to
// operation in the current window. A window starts with the caller's first request.
func (l *MemoryLimiter) CheckRateLimit(operation, caller string, maxCount int, window time.Duration) error {
	key := maphash.Comparable(l.seed, [2]string{operation, caller})
	now := time.Since(l.createdAt)
	bucket := &l.buckets[key%bucketCount]
	bucket.mutex.Lock()
	defer bucket.mutex.Unlock()

	current := bucket.selectCounter(key, now)
	if current.key != key {
		*current = counter{key: key, windowEnd: now + window}
	}
	current.requestCount++
	if current.requestCount > maxCount {
		return domain.NewRateLimitError(current.windowEnd - now)
	}
	return nil
}

// selectCounter returns the unexpired counter of key, or else the counter to evict. It resets the expired counters
// that it visits.
func (b *bucket) selectCounter(key uint64, now time.Duration) *counter {
	lowest := &b.counters[0]
	for index := range b.counters {
		candidate := &b.counters[index]
		if candidate.windowEnd <= now {
			*candidate = counter{}
		}
		if candidate.key == key {
			return candidate
		}
		if candidate.requestCount < lowest.requestCount {
			lowest = candidate
		}
	}
	return lowest
}
