package redisstore

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"seckill/internal/domain"
)

// clockTolerance is the error that NowUpperBound allows for.
const clockTolerance = 10 * time.Millisecond

// Clock estimates the time of the Redis server from the local monotonic clock. It never reads the local wall clock.
type Clock struct {
	client      *Client
	baseTime    time.Time
	offsetNanos atomic.Int64 // the Redis time minus the time elapsed since baseTime
}

func newClock(client *Client) *Clock { return &Clock{client: client, baseTime: time.Now()} }

// Now returns the estimated Redis time without a round trip.
func (c *Clock) Now() domain.Timestamp {
	return domain.Timestamp((c.offsetNanos.Load() + c.getElapsedNanos()) / int64(time.Millisecond))
}

// NowUpperBound returns a time that is not before the Redis time, allowing for the error of Now.
func (c *Clock) NowUpperBound() domain.Timestamp { return c.Now().Add(clockTolerance) }

// Sync corrects the estimate. Redis reads its clock between the request and the reply, which bounds the offset on both
// sides. The offset is only clamped to those bounds, so a slow reply cannot degrade an accurate estimate.
func (c *Clock) Sync(ctx context.Context) error {
	sentAt := c.getElapsedNanos()
	redisTime, err := c.client.redis.Time(ctx).Result()
	if err != nil {
		return fmt.Errorf("read Redis time: %w", err)
	}
	minOffset := redisTime.UnixNano() - c.getElapsedNanos()
	maxOffset := redisTime.UnixNano() - sentAt
	c.offsetNanos.Store(min(max(c.offsetNanos.Load(), minOffset), maxOffset))
	return nil
}

func (c *Clock) getElapsedNanos() int64 { return int64(time.Since(c.baseTime)) }
