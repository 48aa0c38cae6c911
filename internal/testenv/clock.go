package testenv

import (
	"sync/atomic"

	"seckill/internal/domain"
)

// Clock is a domain.Clock whose time changes only when a test sets it. It is safe for concurrent use.
type Clock struct{ unixMillis atomic.Int64 }

// NewClock returns a clock that is set to now.
func NewClock(now domain.Timestamp) *Clock {
	clock := new(Clock)
	clock.SetTime(now)
	return clock
}

// Now returns the time that was last set.
func (c *Clock) Now() domain.Timestamp { return domain.Timestamp(c.unixMillis.Load()) }

// SetTime sets the time that Now returns.
func (c *Clock) SetTime(now domain.Timestamp) { c.unixMillis.Store(int64(now)) }
