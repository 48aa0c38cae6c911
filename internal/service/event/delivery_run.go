package event

import (
	"context"
	"errors"
	"sync"

	"seckill/internal/domain"
	"seckill/internal/repo/sqlstore"
)

// deliveryRun tracks the deliveries of one job run, which finish in any order. Only recordOutcome may be called from
// other goroutines.
type deliveryRun struct {
	subscriberName string
	feed           *Feed

	inFlight        sync.WaitGroup
	pending         map[int64]bool // sequence numbers of the started deliveries whose outcome saveResults has not read
	lastNewSequence int64          // of the last first attempt; 0 in a run of retries

	mutex    sync.Mutex
	outcomes []deliveryOutcome // not yet saved
}

type deliveryOutcome struct {
	delivery domain.Delivery
	err      error
}

// saveSummary describes the outcomes that one call of saveResults has stored.
type saveSummary struct {
	successCount, failureCount int
	lastError                  string
}

func newDeliveryRun(subscriberName string, feed *Feed) *deliveryRun {
	return &deliveryRun{subscriberName: subscriberName, feed: feed, pending: map[int64]bool{}}
}

func (r *deliveryRun) hasPendingDeliveries() bool { return len(r.pending) > 0 }

func (r *deliveryRun) startDeliveries(ctx context.Context, sink Sink, deliveries []domain.Delivery) {
	if len(deliveries) == 0 {
		return
	}
	for _, delivery := range deliveries {
		r.pending[delivery.Sequence] = true
		if delivery.FailureCount == 0 {
			r.lastNewSequence = delivery.Sequence
		}
	}
	r.inFlight.Add(len(deliveries))
	sink.Deliver(ctx, deliveries, r.recordOutcome)
}

func (r *deliveryRun) recordOutcome(delivery domain.Delivery, err error) {
	defer r.inFlight.Done()
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.outcomes = append(r.outcomes, deliveryOutcome{delivery: delivery, err: err})
}

// computeCursor returns the highest sequence number up to which no first attempt is pending, or 0 in a run of retries.
func (r *deliveryRun) computeCursor() int64 {
	cursor := r.lastNewSequence
	for sequence := range r.pending {
		cursor = min(cursor, sequence-1)
	}
	return cursor
}

// saveResults stores the outcomes that have been recorded so far. If it fails, the next call stores them.
func (r *deliveryRun) saveResults(ctx context.Context) (saveSummary, error) {
	r.mutex.Lock()
	outcomes := r.outcomes
	r.mutex.Unlock()
	if len(outcomes) == 0 {
		return saveSummary{}, nil
	}
	for _, outcome := range outcomes {
		delete(r.pending, outcome.delivery.Sequence)
	}
	result := r.buildResult(outcomes)
	if err := r.feed.Subscribers.SaveDeliveryResult(ctx, result); err != nil {
		return saveSummary{}, err
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.outcomes = r.outcomes[len(outcomes):]
	failureCount := len(result.Failed)
	return saveSummary{successCount: len(outcomes) - failureCount, failureCount: failureCount, lastError: result.LastError}, nil
}

func (r *deliveryRun) buildResult(outcomes []deliveryOutcome) sqlstore.DeliveryResult {
	result := sqlstore.DeliveryResult{Subscriber: r.subscriberName, Cursor: r.computeCursor()}
	for _, outcome := range outcomes {
		delivery := outcome.delivery
		if outcome.err == nil {
			if delivery.FailureCount > 0 {
				result.Redelivered = append(result.Redelivered, delivery.Sequence)
			}
			continue
		}
		earliestRetryAt := r.feed.Clock.Now()
		if rejection, isRejection := errors.AsType[*statusError](outcome.err); isRejection {
			earliestRetryAt = max(earliestRetryAt, rejection.retryAt)
			if rejection.isRateLimit() {
				result.PausedUntil = max(result.PausedUntil, rejection.retryAt)
			}
		}
		delivery.ScheduleRetry(earliestRetryAt)
		result.Failed = append(result.Failed, delivery)
		result.LastError = outcome.err.Error()
	}
	return result
}
