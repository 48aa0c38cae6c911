package inventory

import (
	"context"
	"fmt"
	"time"

	"seckill/internal/domain"
	"seckill/internal/job"
	"seckill/internal/metrics"
)

// A decision that has just been committed reaches Redis a moment later, so completing a rebuild is retried.
const (
	maxCompletionAttempts   = 20
	completionRetryInterval = 25 * time.Millisecond
)

// RebuildSale creates or repairs the Redis state of a sale from SQL, and marks it ready.
func (s *Service) RebuildSale(ctx context.Context, saleID domain.ID) error {
	if err := s.rebuildSale(ctx, saleID); err != nil {
		return fmt.Errorf("rebuild sale %s: %w", saleID, err)
	}
	return nil
}

// rebuildUnlessLocked is RebuildSale, unless another node is rebuilding the sale. The rebuild of a sale that starts
// later than now is routine, so it is not counted.
func (s *Service) rebuildUnlessLocked(ctx context.Context, saleID domain.ID, startsAt domain.Timestamp) error {
	return s.Locker.RunIfLockAcquired(ctx, "rebuild:"+saleID.String(), func(ctx context.Context) error {
		if startsAt <= s.Clock.Now() {
			metrics.SaleRebuilds.Inc()
		}
		return s.RebuildSale(ctx, saleID)
	})
}

func (s *Service) rebuildSale(ctx context.Context, saleID domain.ID) error {
	sale, err := s.Sales.GetSale(ctx, saleID)
	if err != nil || sale.IsFinalized() {
		return err
	}
	rebuildToken, err := s.Cache.BeginRebuild(ctx, sale)
	if err != nil {
		return err
	}
	// Redis accepts syncs and decisions from BeginRebuild on. This second read has those that came before.
	sale, err = s.Sales.GetSale(ctx, saleID)
	if err != nil {
		return err
	}
	if err := s.Cache.SyncSales(ctx, sale); err != nil {
		return err
	}
	if err := s.replayDecisions(ctx, sale); err != nil {
		return err
	}
	for range maxCompletionAttempts {
		isReady, err := s.Cache.CompleteRebuild(ctx, saleID, rebuildToken, sale.DecisionCount)
		if isReady || err != nil {
			return err
		}
		job.Sleep(ctx, completionRetryInterval)
	}
	return fmt.Errorf("state in Redis not ready after %d attempts", maxCompletionAttempts)
}

// replayDecisions applies every decision of sale to Redis, and restores its waiting room.
func (s *Service) replayDecisions(ctx context.Context, sale *domain.Sale) error {
	orderCounts := map[string]int{}
	if sale.DecisionCount > 0 {
		err := s.Attempts.ForEachDecisionPage(ctx, sale.ID, func(decisions []domain.Decision) error {
			for _, decision := range decisions {
				if sale.HasWaitingRoom() && decision.Reason == "" {
					orderCounts[decision.BuyerID]++
				}
			}
			return s.Cache.ApplyDecisions(ctx, decisions, nil)
		})
		if err != nil {
			return err
		}
	}
	if !sale.HasWaitingRoom() {
		return nil
	}
	return s.WaitingRoom.RestoreFront(ctx, sale, orderCounts)
}
