package redisstore

import (
	"cmp"
	"context"
	"fmt"
	"hash/crc32"
	"strings"
	"sync"
	"time"

	"seckill/internal/domain"
)

var (
	checkRateLimitScript          = mustLoadScript("check_rate_limit")
	deleteExpiredRateLimitsScript = mustLoadScript("delete_expired_rate_limits")
)

const (
	// CleanupInterval is the interval at which to call RateLimiter.DeleteExpiredCounters.
	CleanupInterval = 5 * time.Second
	// cleanupGracePeriod is the TTL that a hash has left, for DeleteExpiredCounters, after its last counter expires.
	cleanupGracePeriod = 4 * CleanupInterval
	// callerBufferSize holds a typical encoded caller without reallocation.
	callerBufferSize = 32
)

// RateLimiter counts requests per operation and caller, across all nodes.
type RateLimiter struct {
	client    *Client
	keys      *keyspace
	coalescer *coalescer[*rateLimitRequest]
	usedKeys  sync.Map // the set of counterKeys that this node has written
}

// rateLimit allows each caller maxRequests requests for operation per window.
type rateLimit struct {
	operation   string
	maxRequests int
	window      time.Duration
}

// rateLimitRequest is a coalesced call of CheckRateLimit. Its partition is the shard of caller.
type rateLimitRequest struct {
	baseRequest
	limit  rateLimit
	caller string
}

func (r *rateLimitRequest) getLimit() rateLimit { return r.limit }

func newRateLimiter(client *Client, keys *keyspace) *RateLimiter {
	limiter := &RateLimiter{client: client, keys: keys}
	batcher := scriptBatcher[*rateLimitRequest]{
		client:    client,
		script:    checkRateLimitScript,
		compare:   func(a, b *rateLimitRequest) int { return strings.Compare(a.limit.operation, b.limit.operation) },
		buildCall: limiter.buildCheckCall,
	}
	limiter.coalescer = newCoalescer("limit", batcher.executeBatch)
	return limiter
}

// CheckRateLimit counts a request of caller for operation. It returns a rate-limit error if caller has already made
// maxRequests requests in the current window, which starts at the caller's first request.
func (l *RateLimiter) CheckRateLimit(operation, caller string, maxRequests int, window time.Duration) error {
	reply, err := l.coalescer.executeRequest(&rateLimitRequest{
		partition: l.getCallerShard(caller),
		limit:     rateLimit{operation: operation, maxRequests: maxRequests, window: window},
		caller:    caller,
	})
	if err != nil {
		return err
	}
	if reply.status != replyOK {
		return domain.NewRateLimitError(time.Duration(parseInt(reply.detail)) * time.Millisecond)
	}
	return nil
}

// buildCheckCall encodes requests, which must be of one shard and sorted by operation.
func (l *RateLimiter) buildCheckCall(requests []*rateLimitRequest) scriptCall {
	shard := requests[0].partition
	var scriptKeys []string
	values := newJSONArray(requestBufferSize + len(requests)*callerBufferSize)
	for len(requests) > 0 {
		limitRequests := takeSameKeyPrefix(requests, (*rateLimitRequest).getLimit)
		requests = requests[len(limitRequests):]
		limit := limitRequests[0].limit
		keys := l.keys.buildCounterKeys(shard, limit.operation)
		l.usedKeys.LoadOrStore(keys, nil)
		scriptKeys = append(scriptKeys, keys.current, keys.previous)

		callers := newJSONArray(len(limitRequests) * callerBufferSize)
		for _, request := range limitRequests {
			callers.appendString(request.caller)
		}
		limitValues := newJSONArray(callerBufferSize + callers.getByteSize())
		limitValues.appendInt(limit.window.Milliseconds())
		limitValues.appendInt(int64(limit.maxRequests))
		limitValues.appendArray(callers)
		values.appendArray(limitValues)
	}
	return scriptCall{keys: scriptKeys, arguments: []any{values.finishEncoding(), cleanupGracePeriod.Milliseconds()}}
}

// getCallerShard distributes callers over the shards of a Cluster. Otherwise it returns 0, so that one script call
// counts a whole batch.
func (l *RateLimiter) getCallerShard(caller string) int {
	if !l.client.enforcesSlots {
		return 0
	}
	return int(crc32.ChecksumIEEE([]byte(caller)) % shardCount)
}

// ResetRateLimit deletes the counter of caller for operation.
func (l *RateLimiter) ResetRateLimit(ctx context.Context, operation, caller string) error {
	keys := l.keys.buildCounterKeys(l.getCallerShard(caller), operation)
	pipeline := l.client.redis.Pipeline()
	// keys.current is first, because a concurrent script can rename it to keys.previous.
	pipeline.HDel(ctx, keys.current, caller)
	pipeline.HDel(ctx, keys.previous, caller)
	if _, err := pipeline.Exec(ctx); err != nil {
		return fmt.Errorf("reset rate limit of %s: %w", operation, err)
	}
	return nil
}

// DeleteExpiredCounters unlinks the hashes that this node has written and whose counters have all expired. Expiry by TTL
// would free a hash on the main thread of Redis, blocking it for about 330 ms per 500,000 callers.
func (l *RateLimiter) DeleteExpiredCounters(ctx context.Context) error {
	var firstErr error
	for element := range l.usedKeys.Range {
		keys := element.(counterKeys)
		call := scriptCall{keys: []string{keys.current, keys.previous}, arguments: []any{cleanupGracePeriod.Milliseconds()}}
		_, err := l.client.runScript(ctx, deleteExpiredRateLimitsScript, call)
		firstErr = cmp.Or(firstErr, err)
	}
	return firstErr
}
