package orderwriter

import (
	"context"
	"log/slog"
	"slices"

	"seckill/internal/domain"
)

// backfillLateAddresses sets, on committed orders without an address, an address that was committed after the order's
// transaction had read the address books at readAt. address.Service.SaveAddress backfills after its own commit, so
// whichever transaction commits last sees the other, and address.Backfiller covers a crash. The cost is one query per batch.
func (w *Writer) backfillLateAddresses(ctx context.Context, orders []domain.Order, readAt domain.Timestamp) {
	if !slices.ContainsFunc(orders, func(order domain.Order) bool { return order.Address == nil }) {
		return
	}
	if err := w.tryBackfillLateAddresses(ctx, orders, readAt); err != nil {
		slog.Warn("orders are committed, but not checked for addresses saved meanwhile", "error", err)
	}
}

func (w *Writer) tryBackfillLateAddresses(ctx context.Context, orders []domain.Order, readAt domain.Timestamp) error {
	hasNewAddress, err := w.Addresses.FindBuyersWithNewAddresses(ctx, readAt)
	if err != nil {
		return err
	}
	var buyerIDs []string
	for i := range orders {
		if order := &orders[i]; order.Address == nil && hasNewAddress[order.BuyerID] {
			buyerIDs = append(buyerIDs, order.BuyerID)
		}
	}
	if len(buyerIDs) == 0 {
		return nil
	}
	addresses, err := w.Addresses.GetDefaultAddresses(ctx, buyerIDs)
	if err != nil {
		return err
	}
	return w.Orders.BackfillAddresses(ctx, addresses)
}
