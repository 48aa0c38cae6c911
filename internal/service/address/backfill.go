package address

import (
	"context"
	"time"

	"seckill/internal/domain"
	"seckill/internal/repo/sqlstore"
)

const (
	// backfillDelay exceeds the timeouts of an address's transaction and of a concurrent order's transaction together.
	backfillDelay = 15 * time.Second
	// backfillLookback bounds the age of the addresses that a new Backfiller checks.
	backfillLookback = 24 * time.Hour
	backfillPageSize = 500
)

// Backfiller sets a new address on the orders that were written concurrently with it. Whichever transaction commits last
// does so right after its commit; Backfiller covers a crash or a store error at that point.
type Backfiller struct {
	Addresses *sqlstore.AddressStore
	Orders    *sqlstore.OrderStore
	Clock     domain.Clock

	lastCheckedID domain.ID
}

// BackfillOrders checks each address that is older than backfillDelay once. Calls must not be concurrent.
func (b *Backfiller) BackfillOrders(ctx context.Context) error {
	now := b.Clock.Now()
	b.lastCheckedID = max(b.lastCheckedID, domain.GetMinID(now.Add(-backfillLookback)))
	beforeID := domain.GetMinID(now.Add(-backfillDelay))
	for {
		page, err := b.Addresses.ListAddressesBetween(ctx, b.lastCheckedID, beforeID, backfillPageSize)
		if err != nil || len(page) == 0 {
			return err
		}
		if err := b.backfillPage(ctx, page); err != nil {
			return err
		}
		b.lastCheckedID = page[len(page)-1].ID
	}
}

func (b *Backfiller) backfillPage(ctx context.Context, page []domain.SavedAddress) error {
	buyerIDs := make([]string, len(page))
	for i, saved := range page {
		buyerIDs[i] = saved.BuyerID
	}
	buyerIDs, err := b.Orders.FindBuyersToBackfill(ctx, buyerIDs)
	if err != nil || len(buyerIDs) == 0 {
		return err
	}
	addresses, err := b.Addresses.GetDefaultAddresses(ctx, buyerIDs)
	if err != nil {
		return err
	}
	return b.Orders.BackfillAddresses(ctx, addresses)
}
