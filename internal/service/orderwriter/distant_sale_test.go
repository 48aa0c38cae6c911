package orderwriter_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/internal/domain"
)

func (s saleFixture) newStartMutation(delay time.Duration) func(*domain.Sale) error {
	return func(sale *domain.Sale) error {
		sale.StartsAt = s.redis.Clock.Now().Add(delay)
		return nil
	}
}

func (s saleFixture) getCachedState() domain.CachedSaleState {
	state, err := s.redis.Inventory.GetSaleState(s.ctx, s.ID)
	require.NoError(s.t, err)
	return state
}

func TestReconcileSales_LoadsDistantSaleOnlyWhenItsStartIsNear(t *testing.T) {
	s := newFixture(t).createSale(t, 1, 1)
	s.updateSale(s.newStartMutation(time.Hour))
	s.deleteCache()

	s.reconcileSales()
	assert.False(t, s.getCachedState().Ready)
	s.requireCleanAudit()

	s.updateSale(s.newStartMutation(time.Minute))
	s.reconcileSales()
	assert.True(t, s.getCachedState().Ready)
}

func TestReconcileSales_CopiesPostponedStartThatRedisMissed(t *testing.T) {
	f := newFixture(t)
	s := f.createSale(t, 1, 1)
	// These rows have lower ids, so two passes scan no further than them.
	for id := range domain.ID(400) {
		distant := *s.Sale
		distant.ID = id + 1
		distant.StartsAt = f.redis.Clock.Now().Add(time.Hour)
		distant.Items = []domain.Item{{SaleID: distant.ID, SKU: "0"}}
		require.NoError(t, f.sql.Sales.CreateSale(f.ctx, &distant))
	}
	s.reconcileSales()
	postponed := s.updateStoredSale(s.newStartMutation(time.Hour))

	s.reconcileSales()
	assert.Equal(t, postponed.StartsAt, s.getCachedState().StartsAt)

	postponedAgain := s.updateStoredSale(s.newStartMutation(2 * time.Hour))
	s.reconcileSales()
	assert.Equal(t, postponedAgain.StartsAt, s.getCachedState().StartsAt)
}
