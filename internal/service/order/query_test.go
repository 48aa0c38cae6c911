package order

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/internal/domain"
)

func TestListOrders_BuyerWithVeryManyOrdersHidesNoOrder(t *testing.T) {
	f := newFixture(t)
	buyerIDs := slices.Concat([]string{"a", "z", "a"}, slices.Repeat([]string{"m"}, 2100))
	orders := f.createOrders(t, buyerIDs...)
	requests := []*buyerListRequest{{buyerID: "z"}, {buyerID: "m"}, {buyerID: "a"}, {buyerID: "b"}}

	f.executeBuyerLists(f.ctx, requests)

	assert.False(t, requests[0].isComplete)
	assert.False(t, requests[1].isComplete)
	assert.Equal(t, []domain.Order{orders[2], orders[0]}, requests[2].orders)
	assert.True(t, requests[3].isComplete)
	assert.Empty(t, requests[3].orders)
	page, err := f.ListOrders(f.ctx, Scope{buyerID: "m"}, domain.OrderFilter{Limit: 1})
	require.NoError(t, err)
	assert.Equal(t, orders[len(orders)-1:], page.Items)
}

func TestListOrders_CoalescedPageHasSaleFilterAndCursor(t *testing.T) {
	f := newFixture(t)
	orders := f.createOrders(t, "a", "a", "b")
	f.createOrders(t, "a")
	filter := domain.OrderFilter{SaleID: orders[0].SaleID, Limit: 1}

	firstPage, err := f.ListOrders(f.ctx, Scope{buyerID: "a"}, filter)
	require.NoError(t, err)
	filter.Cursor = firstPage.NextCursor
	secondPage, err := f.ListOrders(f.ctx, Scope{buyerID: "a"}, filter)
	require.NoError(t, err)

	assert.Equal(t, orders[1:2], firstPage.Items)
	assert.Equal(t, domain.Page[domain.Order]{Items: orders[:1]}, secondPage)
}
