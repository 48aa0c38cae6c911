// Package batch groups the elements of a channel into batches.
package batch

import (
	"context"
	"time"
)

const (
	// lingerPerSizeUnit scales the linger time with the size of the previous batch. Each batch has a fixed cost, so
	// waiting pays under load, while a batch that follows one of size 1 does not wait.
	lingerPerSizeUnit = 2 * time.Millisecond
	// idleTimeout ends the linger time early when Input receives nothing, as after a sale has sold out.
	idleTimeout = 10 * time.Millisecond
)

// Batcher reads batches from Input. It is not safe for concurrent use.
type Batcher[T any] struct {
	Input   <-chan T      // must be buffered for a batch to hold more than one element reliably
	SizeOf  func(T) int   // the size of one element, in the unit of MaxSize
	MaxSize int           // the total size at which a batch takes no further element
	Linger  time.Duration // the maximum delay between two batches while elements are pending
	// EndLinger, if not nil, ends the linger time when it is closed.
	EndLinger <-chan struct{}

	lastBatchAt   time.Time
	lastBatchSize int
}

// NextBatch blocks until Input has an element, and returns the next batch and its total size. After ctx is done or
// Input is closed, it returns the buffered elements without blocking, and an empty batch when there are none.
func (b *Batcher[T]) NextBatch(ctx context.Context) (elements []T, size int) {
	if b.lastBatchSize > 1 && b.lastBatchSize < b.MaxSize {
		linger := min(b.Linger, time.Duration(b.lastBatchSize-1)*lingerPerSizeUnit)
		b.waitForInput(ctx, b.lastBatchAt.Add(linger))
	}
	element, ok := b.receive(ctx)
	for ok {
		elements = append(elements, element)
		size += b.SizeOf(element)
		if size >= b.MaxSize {
			break
		}
		element, ok = b.tryReceive()
	}
	b.lastBatchAt = time.Now()
	b.lastBatchSize = size
	return elements, size
}

// waitForInput lets Input fill until deadline, or until it has not grown for idleTimeout.
func (b *Batcher[T]) waitForInput(ctx context.Context, deadline time.Time) {
	for time.Now().Before(deadline) {
		previousLength := len(b.Input)
		select {
		case <-time.After(min(idleTimeout, time.Until(deadline))):
		case <-b.EndLinger:
			return
		case <-ctx.Done():
			return
		}
		if len(b.Input) <= previousLength {
			return
		}
	}
}

// receive blocks for one element. After ctx is done, it behaves as tryReceive.
func (b *Batcher[T]) receive(ctx context.Context) (element T, ok bool) {
	select {
	case element, ok = <-b.Input:
		return element, ok
	case <-ctx.Done():
		return b.tryReceive()
	}
}

// tryReceive returns a buffered element, and reports false if there is none.
func (b *Batcher[T]) tryReceive() (element T, ok bool) {
	select {
	case element, ok = <-b.Input:
	default:
	}
	return element, ok
}
