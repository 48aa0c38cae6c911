package purchase

import (
	"context"
	"time"

	"seckill/internal/cache"
	"seckill/internal/domain"
	"seckill/internal/repo/redisstore"
)

const (
	maxCachedUsages = 10000
	// usageTTL bounds the use of a cached usage when the sync of a cancellation to Redis has failed.
	usageTTL = time.Second
)

// cachedUsage is valid until the sale's stock moves, as it does when an order is cancelled, expires or is paid late.
type cachedUsage struct {
	uncountedQuantity int64
	stateVersion      int64
	readAt            time.Time
}

// Reserver reserves inventory under the limit per buyer. Redis counts all of a buyer's orders, but their first cancelled
// or expired order is exempt from the limit (see domain.LimitUsage). The exemption is stored only in SQL, so it survives a
// loss of Redis, and is read only after Redis has rejected an attempt with domain.CodeLimitReached.
type Reserver struct {
	inventory *redisstore.InventoryStore
	decisions *DecisionReader
	usages    cache.Cache // domain.BuyerInSale to cachedUsage
}

// NewReserver returns a reserver with an empty cache.
func NewReserver(inventory *redisstore.InventoryStore, decisions *DecisionReader) *Reserver {
	return &Reserver{inventory: inventory, decisions: decisions, usages: cache.New(maxCachedUsages)}
}

// ReserveInventory reserves units for attempt in Redis. If the buyer has reached the limit and has an uncounted order, it
// repeats the reservation with that order excluded.
func (r *Reserver) ReserveInventory(
	ctx context.Context, sale *domain.Sale, attempt domain.Attempt,
) (domain.AttemptResult, error) {
	result, limitErr := r.inventory.ReserveInventory(sale, attempt)
	if domain.GetErrorCode(limitErr) != domain.CodeLimitReached {
		return result, limitErr
	}
	uncountedQuantity, err := r.GetUncountedQuantity(ctx, domain.BuyerInSale{SaleID: sale.ID, BuyerID: attempt.BuyerID})
	if err != nil {
		return result, err
	}
	if uncountedQuantity == 0 {
		return result, limitErr
	}
	return r.inventory.ReserveWithUncountedUnits(sale, attempt, uncountedQuantity)
}

// GetUncountedQuantity returns domain.LimitUsage.UncountedQuantity of buyer.
func (r *Reserver) GetUncountedQuantity(ctx context.Context, buyer domain.BuyerInSale) (int64, error) {
	state, err := r.inventory.GetSaleState(ctx, buyer.SaleID)
	if err != nil {
		return 0, err
	}
	entry, _ := r.usages.GetIfPresent(buyer)
	usage, isCached := entry.(cachedUsage)
	if isCached && usage.stateVersion == state.StateVersion && time.Since(usage.readAt) < usageTTL {
		return usage.uncountedQuantity, nil
	}
	usage = cachedUsage{stateVersion: state.StateVersion, readAt: time.Now()}
	decisions, err := r.decisions.ListDecisions(ctx, buyer)
	if err != nil {
		return 0, err
	}
	usage.uncountedQuantity = domain.ComputeLimitUsage(decisions).UncountedQuantity
	r.usages.Set(buyer, usage)
	return usage.uncountedQuantity, nil
}
