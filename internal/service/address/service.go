// Package address manages buyers' address books.
package address

import (
	"context"
	"log/slog"

	"seckill/internal/domain"
	"seckill/internal/repo/sqlstore"
	"seckill/internal/service/requestlog"
)

// Service reads and changes saved addresses.
type Service struct {
	DB         *sqlstore.DB
	Addresses  *sqlstore.AddressStore
	Orders     *sqlstore.OrderStore
	RequestLog *requestlog.Service
	Clock      domain.Clock
}

// ListAddresses returns a buyer's saved addresses, the default first.
func (s *Service) ListAddresses(ctx context.Context, buyerID string) ([]domain.SavedAddress, error) {
	return s.Addresses.ListAddresses(ctx, buyerID)
}

// SaveAddress creates a saved address if input.ID is 0, and otherwise replaces one. A default address is also set on the
// buyer's unshipped orders that have none.
func (s *Service) SaveAddress(ctx context.Context, input domain.SavedAddress) (saved domain.SavedAddress, err error) {
	err = s.DB.WithTx(ctx, func(ctx context.Context) error {
		existing, err := s.Addresses.LockAddresses(ctx, input.BuyerID)
		if err != nil {
			return err
		}
		saved, err = input.PrepareUpsert(existing, s.Clock.Now())
		if err != nil {
			return err
		}
		if err := s.RequestLog.RecordWrite(ctx, saved.ID.String(), saved); err != nil {
			return err
		}
		if err := s.Addresses.SaveAddress(ctx, saved); err != nil || !saved.IsDefault {
			return err
		}
		if len(existing) == 0 {
			s.backfillAfterCommit(ctx, saved)
		}
		return s.Orders.BackfillAddress(ctx, saved.BuyerID, saved.Address)
	})
	return saved, err
}

// backfillAfterCommit repeats the backfill of a first address, for an order that commits between the first backfill and
// the commit of ctx. The order writer backfills an order that commits later.
func (s *Service) backfillAfterCommit(ctx context.Context, saved domain.SavedAddress) {
	sqlstore.RunAfterCommit(ctx, func(ctx context.Context) {
		if err := s.Orders.BackfillAddress(ctx, saved.BuyerID, saved.Address); err != nil {
			slog.Warn("address is committed, but not set on orders written meanwhile", "error", err)
		}
	})
}

// DeleteAddress deletes one of a buyer's saved addresses.
func (s *Service) DeleteAddress(ctx context.Context, buyerID string, id domain.ID) error {
	return s.Addresses.DeleteAddress(ctx, buyerID, id)
}
