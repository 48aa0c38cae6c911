package redisstore_test

import (
	"testing"
	"time"

	"github.com/alicebob/miniredis/v2"
	"github.com/stretchr/testify/require"

	"seckill/internal/domain"
	"seckill/internal/repo/redisstore"
)

// saleStartsAt is years from the wall clock, so code that reads the wrong clock fails the tests.
const saleStartsAt domain.Timestamp = 4_000_000_000_000

// saleFixture is one cached sale on a Redis server whose clock only advanceClock moves.
type saleFixture struct {
	*redisstore.Stores
	t            *testing.T
	sale         *domain.Sale
	server       *miniredis.Miniredis
	now          domain.Timestamp
	rebuildToken string
}

// newSaleFixture caches sale with one item of stock units and a limit of 1, one hour before it starts.
func newSaleFixture(t *testing.T, stock int64, sale domain.Sale) *saleFixture {
	sale.ID = 1
	sale.StartsAt = saleStartsAt
	sale.Approved = true
	sale.LimitPerBuyer = 1
	sale.Items = []domain.Item{{Available: stock}}
	f := &saleFixture{t: t, sale: &sale, server: miniredis.RunT(t), now: saleStartsAt}
	f.advanceClock(-time.Hour)

	client, err := redisstore.Connect(t.Context(), "redis://"+f.server.Addr(), nil)
	require.NoError(t, err)
	t.Cleanup(func() { _ = client.Close() })
	f.Stores, err = redisstore.NewStores(t.Context(), client, "test", 100)
	require.NoError(t, err)

	f.rebuildToken, err = f.Inventory.BeginRebuild(t.Context(), f.sale)
	require.NoError(t, err)
	isReady, err := f.Inventory.CompleteRebuild(t.Context(), sale.ID, f.rebuildToken, 0)
	require.NoError(t, err)
	require.True(t, isReady)
	return f
}

func (f *saleFixture) advanceClock(duration time.Duration) {
	f.now = f.now.Add(duration)
	f.server.SetTime(f.now.Time())
	f.server.FastForward(max(duration, 0))
}

func (f *saleFixture) updateSale(mutate func(*domain.Sale)) {
	mutate(f.sale)
	f.sale.StateVersion++
	require.NoError(f.t, f.Inventory.SyncSales(f.t.Context(), f.sale))
}

// getErrorCode returns the code of a domain error or "" for nil, and fails the test for any other err.
func (f *saleFixture) getErrorCode(err error) domain.ErrorCode {
	code := domain.GetErrorCode(err)
	if code == "" {
		require.NoError(f.t, err)
	}
	return code
}

// issueToken requests a purchase token, and returns an attempt for one unit that uses it.
func (f *saleFixture) issueToken(buyerID, captchaAnswer string) (domain.Attempt, domain.ErrorCode) {
	attempt := domain.Attempt{
		ID: domain.NewAttemptID(f.now), SaleID: f.sale.ID, BuyerID: buyerID, Quantity: 1, Channel: domain.ChannelWeb,
	}
	return attempt, f.getErrorCode(f.Inventory.IssuePurchaseToken(f.sale, buyerID, attempt.ID, captchaAnswer))
}

func (f *saleFixture) mustIssueToken(buyerID string) domain.Attempt {
	attempt, code := f.issueToken(buyerID, "")
	require.Empty(f.t, code)
	return attempt
}

func (f *saleFixture) reserveInventory(attempt domain.Attempt) domain.ErrorCode {
	_, err := f.Inventory.ReserveInventory(f.sale, attempt)
	return f.getErrorCode(err)
}
