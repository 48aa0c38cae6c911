package catalog

import (
	"context"

	"seckill/internal/domain"
)

// CreateGoods stores new goods, owned by actor if it is a merchant and otherwise by the platform.
func (s *Service) CreateGoods(ctx context.Context, actor domain.Actor, goods *domain.Goods) (*domain.Goods, error) {
	goods.ID = domain.NewID(s.Clock.Now())
	goods.OwnerID = actor.GetOwnerID()
	if err := goods.Normalize(); err != nil {
		return nil, err
	}
	if err := domain.ValidateCurrentCurrency(goods.Currency); err != nil {
		return nil, err
	}
	return goods, s.DB.WithTx(ctx, func(ctx context.Context) error {
		if err := s.lockUnbannedOwner(ctx, goods.OwnerID); err != nil {
			return err
		}
		s.invalidateCache(ctx, goods.ID)
		if err := s.Goods.CreateGoods(ctx, goods); err != nil {
			return err
		}
		return s.RequestLog.RecordWrite(ctx, goods.ID.String(), goods)
	})
}

// GetManagedGoods returns goods that actor manages, from SQL.
func (s *Service) GetManagedGoods(ctx context.Context, actor domain.Actor, id domain.ID) (*domain.Goods, error) {
	goods, err := s.Goods.GetGoods(ctx, id)
	if err == nil && !actor.CanManage(goods.OwnerID) {
		return nil, errNoGoods
	}
	return goods, err
}

// ListManagedGoods returns a page of the goods that actor manages.
func (s *Service) ListManagedGoods(
	ctx context.Context, actor domain.Actor, filter domain.GoodsFilter,
) (domain.Page[*domain.Goods], error) {
	filter.IncludeWithdrawn = true
	filter.OwnerID = actor.GetOwnerID()
	return s.Goods.ListGoods(ctx, filter)
}

// UpdateGoods applies update to goods that actor manages.
func (s *Service) UpdateGoods(
	ctx context.Context, actor domain.Actor, id domain.ID, precondition domain.Precondition, update domain.GoodsUpdate,
) (*domain.Goods, error) {
	return s.mutateGoods(ctx, actor, id, precondition, func(goods *domain.Goods, sales []*domain.Sale) error {
		return goods.ApplyUpdate(update, sales, actor, s.Clock.Now())
	})
}

// WithdrawGoods permanently hides goods and their sales.
func (s *Service) WithdrawGoods(
	ctx context.Context, actor domain.Actor, id domain.ID, precondition domain.Precondition,
) (*domain.Goods, error) {
	return s.mutateGoods(ctx, actor, id, precondition, func(goods *domain.Goods, sales []*domain.Sale) error {
		goods.Withdrawn = true
		for _, sale := range sales {
			if err := sale.Withdraw(s.Clock.Now()); err != nil {
				return err
			}
		}
		return nil
	})
}

// lockManagedGoods locks goods until the transaction of ctx ends. Goods that actor does not manage are not found.
func (s *Service) lockManagedGoods(ctx context.Context, actor domain.Actor, id domain.ID) (*domain.Goods, error) {
	goods, err := s.Goods.LockGoods(ctx, id)
	if err == nil && !actor.CanManage(goods.OwnerID) {
		return nil, errNoGoods
	}
	return goods, err
}

// mutateGoods applies mutate to locked goods and all their sales. Every sale gets a new ConfigVersion, because nodes
// cache the goods with the sale.
func (s *Service) mutateGoods(
	ctx context.Context, actor domain.Actor, id domain.ID, precondition domain.Precondition,
	mutate func(*domain.Goods, []*domain.Sale) error,
) (goods *domain.Goods, err error) {
	err = s.DB.WithTx(ctx, func(ctx context.Context) (err error) {
		goods, err = s.lockManagedGoods(ctx, actor, id)
		if err != nil {
			return err
		}
		if err := precondition.CheckVersion(goods); err != nil {
			return err
		}
		sales, err := s.Sales.LockSalesOfGoods(ctx, id)
		if err != nil {
			return err
		}
		if err := mutate(goods, sales.All); err != nil {
			return err
		}
		if err := s.Goods.SaveGoods(ctx, goods); err != nil {
			return err
		}
		if err := s.RequestLog.RecordWrite(ctx, id.String(), goods); err != nil {
			return err
		}
		s.Inventory.SyncSales(ctx, sales.All...)
		s.invalidateCache(ctx, id, sales.All...)
		return s.Sales.SaveSales(ctx, sales)
	})
	return goods, err
}
