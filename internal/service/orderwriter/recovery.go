package orderwriter

import (
	"cmp"
	"context"
	"time"

	"seckill/internal/domain"
	"seckill/internal/metrics"
	"seckill/internal/repo/redisstore"
)

// staleEntryAge is the age at which an outbox entry is no longer expected to arrive through RabbitMQ.
const staleEntryAge = 2 * time.Second

// HasStaleEntries reports whether an outbox entry is older than staleEntryAge, and updates the backlog age metric.
func (w *Writer) HasStaleEntries(ctx context.Context) (bool, error) {
	age, err := w.Outbox.GetOldestEntryAge(ctx)
	metrics.BacklogAge.Set(age.Seconds())
	return age >= staleEntryAge, err
}

// RecoverStaleEntries writes the outbox entries older than staleEntryAge: their node has died, or RabbitMQ is
// unavailable or has lost them. Publishing them again would add duplicates to a queue that is only slow. It skips the
// entries that have failed permanently in an earlier call.
func (w *Writer) RecoverStaleEntries(ctx context.Context) error {
	failedThrough := domain.Timestamp(w.failedThrough.Load())
	through := w.Clock.Now().Add(-staleEntryAge)
	run := writeRun{writer: w}
	err := run.drainOutbox(ctx, failedThrough, through)
	if err == nil && run.hasFailedAttempts {
		w.failedThrough.Store(int64(through))
	}
	return err
}

// RetryFailedEntries writes the entries that RecoverStaleEntries skips.
func (w *Writer) RetryFailedEntries(ctx context.Context) error {
	failedThrough := w.failedThrough.Load()
	if failedThrough == 0 {
		return nil
	}
	run := writeRun{writer: w, isRetry: true}
	err := run.drainOutbox(ctx, 0, domain.Timestamp(failedThrough))
	if err == nil && !run.hasFailedAttempts {
		w.failedThrough.CompareAndSwap(failedThrough, 0)
	}
	return err
}

// FlushOutbox writes every entry that is in the outbox at the time of the call.
func (w *Writer) FlushOutbox(ctx context.Context) error {
	run := writeRun{writer: w}
	return run.drainOutbox(ctx, 0, w.Clock.NowUpperBound())
}

// drainOutbox writes, once each, the entries that were added after the time after, and at or before through.
func (r *writeRun) drainOutbox(ctx context.Context, after, through domain.Timestamp) error {
	cursor := redisstore.NewStreamCursor(after, through)
	for {
		entries, readErr := r.writer.Outbox.ReadEntries(ctx, cursor)
		if len(entries) == 0 {
			return cmp.Or(readErr, r.redisErr)
		}
		if err := r.writeEntries(ctx, entries); err != nil {
			return err
		}
	}
}
