package purchase

import (
	"context"
	"time"

	"seckill/internal/domain"
)

const (
	// commitTimeout exceeds the timeout of the order writer's transaction.
	commitTimeout = 10 * time.Second
	// fallbackPollInterval is how often a waiting request reads its result, in case the notification was lost.
	fallbackPollInterval = time.Second
	// longQueuedAge is the age of a purchase token from which its queued attempt is looked up in SQL.
	longQueuedAge = 2 * time.Second
	// queuedLookupTimeout keeps a poll fast while the database is slow, which is the usual cause of a backlog.
	queuedLookupTimeout = 500 * time.Millisecond
)

var errNotCommitted = domain.NewError(domain.CodeUnavailable, "the attempt is not yet committed; repeat the request")

// WaitForResult returns the result of the attempt with attemptID or, if that is zero, of the buyer's latest. While the
// attempt is queued it waits, until timeout has passed or ctx ends.
func (s *Service) WaitForResult(
	ctx context.Context, saleID domain.ID, buyerID string, attemptID domain.AttemptID, timeout time.Duration,
) (domain.AttemptResult, error) {
	sale, err := s.Catalog.GetApprovedSale(saleID)
	if err != nil {
		return domain.AttemptResult{}, err
	}
	buyer := domain.BuyerInSale{SaleID: saleID, BuyerID: buyerID}
	if sale.IsFinalized() {
		return s.getStoredResult(ctx, buyer, attemptID)
	}
	result, err := s.getCurrentResult(ctx, buyer, attemptID)
	if result.Status == domain.AttemptStatusQueued && s.mustWait(timeout) {
		queuedID := result.ID
		_, result, err = s.waitForDecision(ctx, buyer, queuedID, timeout, func() (domain.AttemptResult, error) {
			return s.Inventory.GetAttemptResult(saleID, buyerID, queuedID)
		})
	}
	if result.Reason == domain.CodeLimitReached && attemptID.IsZero() {
		// Redis accepts an attempt over the limit only after losing its data or before a late payment, so the buyer
		// has an earlier won attempt, which SelectAttemptResult prefers.
		return s.getStoredResult(ctx, buyer, attemptID)
	}
	return result, err
}

// mustWait reports whether a request that may wait for timeout has to wait for a queued attempt.
func (s *Service) mustWait(timeout time.Duration) bool { return timeout > 0 || s.IsOutboxVolatile }

// waitForDecision subscribes to the attempt with id and calls getInitial. If that returns a queued attempt, it waits until
// the attempt's batch is decided, timeout has passed or ctx ends, and returns the result at that time as final.
// With IsOutboxVolatile it waits for at least commitTimeout, and an attempt that is still queued is errNotCommitted.
func (s *Service) waitForDecision(
	ctx context.Context, buyer domain.BuyerInSale, id domain.AttemptID, timeout time.Duration,
	getInitial func() (domain.AttemptResult, error),
) (initial, final domain.AttemptResult, err error) {
	outcomes, unsubscribe := s.Notifier.Subscribe(id)
	defer unsubscribe()
	initial, err = getInitial()
	if err != nil || initial.Status != domain.AttemptStatusQueued {
		return initial, initial, err
	}
	if s.IsOutboxVolatile {
		timeout = max(timeout, commitTimeout)
	}
	deadline := time.Now().Add(timeout)
	for remaining := timeout; remaining > 0 && ctx.Err() == nil; remaining = time.Until(deadline) {
		select {
		case outcome := <-outcomes:
			// With a durable outbox, an attempt whose transaction failed is still queued.
			if outcome.Err == nil || s.IsOutboxVolatile {
				return initial, outcome.Result, outcome.Err
			}
		case <-time.After(min(remaining, fallbackPollInterval)):
			polled, _ := s.getCurrentResult(ctx, buyer, id) // after an error, the last known status is queued
			if polled.Status == domain.AttemptStatusWon || polled.Status == domain.AttemptStatusLost {
				return initial, polled, nil
			}
		case <-ctx.Done():
		}
	}
	if s.IsOutboxVolatile {
		return initial, domain.AttemptResult{}, errNotCommitted
	}
	return initial, initial, nil
}

// getCurrentResult returns the result of an attempt in a sale that is not finalised, without waiting.
func (s *Service) getCurrentResult(
	ctx context.Context, buyer domain.BuyerInSale, id domain.AttemptID,
) (domain.AttemptResult, error) {
	result, err := s.Inventory.GetAttemptResult(buyer.SaleID, buyer.BuyerID, id)
	return s.resolveLongQueued(ctx, buyer, result), err
}

// resolveLongQueued returns the decision in SQL on an attempt that has long been queued in Redis, which cannot store
// decisions while it is out of memory. In every other case, and if SQL does not answer, it returns result.
func (s *Service) resolveLongQueued(
	ctx context.Context, buyer domain.BuyerInSale, result domain.AttemptResult,
) domain.AttemptResult {
	if result.Status != domain.AttemptStatusQueued || s.Clock.Now().Sub(result.ID.GetCreationTime()) < longQueuedAge {
		return result
	}
	ctx, cancel := context.WithTimeout(ctx, queuedLookupTimeout)
	defer cancel()
	stored, err := s.getStoredResult(ctx, buyer, result.ID)
	if err != nil || stored.Status == domain.AttemptStatusNone {
		return result
	}
	return stored
}

func (s *Service) getStoredResult(
	ctx context.Context, buyer domain.BuyerInSale, id domain.AttemptID,
) (domain.AttemptResult, error) {
	decisions, err := s.Decisions.ListDecisions(ctx, buyer)
	return domain.SelectAttemptResult(decisions, id), err
}
