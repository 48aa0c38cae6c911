package orderwriter

import (
	"context"
	"time"

	"seckill/internal/batch"
	"seckill/internal/domain"
	"seckill/internal/job"
	"seckill/internal/metrics"
)

// PublishFunc sends outbox entries toward a Writer: through RabbitMQ or, in the embedded mode, directly.
type PublishFunc func(ctx context.Context, entries []domain.OutboxEntry) error

// The linger time trades latency for throughput. Each message costs an fsync in RabbitMQ and another in the database,
// and each sale in it has rows to lock and update, so the linger time grows with both attempts and sales.
const (
	minLinger            = 12 * time.Millisecond
	lingerPerAttempt     = 40 * time.Microsecond
	maxLingerForAttempts = 50 * time.Millisecond
	lingerPerSale        = 750 * time.Microsecond
	maxLingerForSales    = 150 * time.Millisecond
)

func countAttempts(entry domain.OutboxEntry) int { return len(entry.Attempts) }

// computeLinger returns how long to collect the next batch, given the previous one.
func computeLinger(entries []domain.OutboxEntry, attemptCount int) time.Duration {
	saleIDs := map[domain.ID]bool{}
	for _, entry := range entries {
		for _, attempt := range entry.Attempts {
			saleIDs[attempt.SaleID] = true
		}
	}
	return minLinger +
		min(time.Duration(attemptCount)*lingerPerAttempt, maxLingerForAttempts) +
		min(time.Duration(len(saleIDs))*lingerPerSale, maxLingerForSales)
}

// RelayEntries publishes the outbox entries of this node's reservations in batches. After ctx has ended it returns once
// accepted is empty or publish fails. It never retries: an unpublished entry stays in the outbox for RecoverStaleEntries.
// It does not linger while a request waits on notifier.
func RelayEntries(
	ctx context.Context, accepted <-chan domain.OutboxEntry, publish PublishFunc, notifier *Notifier, reporter *job.Reporter,
) {
	batcher := batch.Batcher[domain.OutboxEntry]{Input: accepted, SizeOf: countAttempts, MaxSize: maxAttemptsPerBatch}
	batchSizes := metrics.BatchSize.WithLabelValues("relay")
	for {
		batcher.EndLinger = notifier.getWaiterSignal()
		entries, attemptCount := batcher.NextBatch(ctx)
		if len(entries) == 0 {
			return
		}
		batcher.Linger = computeLinger(entries, attemptCount)
		batchSizes.Observe(float64(attemptCount))
		err := publish(context.WithoutCancel(ctx), entries)
		reporter.ReportResult(err)
		if err != nil && ctx.Err() != nil {
			return
		}
	}
}
