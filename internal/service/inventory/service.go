// Package inventory keeps the Redis state of each sale consistent with SQL: it syncs, rebuilds, finalises and audits.
package inventory

import (
	"context"
	"log/slog"
	"time"

	"seckill/internal/domain"
	"seckill/internal/job"
	"seckill/internal/repo/redisstore"
	"seckill/internal/repo/sqlstore"
)

// FrontRestorer restores the front of a sale's waiting room in Redis. orderCounts holds each buyer's number of orders.
type FrontRestorer interface {
	RestoreFront(ctx context.Context, sale *domain.Sale, orderCounts map[string]int) error
}

// Service syncs, rebuilds and audits single sales.
type Service struct {
	Sales       *sqlstore.SaleStore
	Attempts    *sqlstore.AttemptStore
	Orders      *sqlstore.OrderStore
	Journal     *sqlstore.WaitingRoomStore
	Cache       *redisstore.InventoryStore
	WaitingRoom FrontRestorer
	Locker      job.Locker
	Clock       domain.Clock

	loads loadSet
}

// reconcileLeadTime is how long before its start a sale is kept ready in Redis. A sale that starts later is distant:
// Redis need not have its state until a request asks for it.
const reconcileLeadTime = 2 * time.Minute

func (s *Service) isDistant(startsAt domain.Timestamp) bool {
	return startsAt > s.Clock.Now().Add(reconcileLeadTime)
}

// SyncSales copies changed sales to Redis once the transaction of ctx, if any, has committed. A failure is only logged,
// because the Reconciler repeats a sync that was missed.
func (s *Service) SyncSales(ctx context.Context, sales ...*domain.Sale) {
	sqlstore.RunAfterCommit(ctx, func(ctx context.Context) {
		if err := s.Cache.SyncSales(ctx, sales...); err != nil {
			slog.Warn("sale change is committed but not yet in Redis", "error", err)
		}
	})
}
