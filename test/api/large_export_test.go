package api_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/internal/domain"
	"seckill/internal/repo/sqlstore"
	"seckill/internal/service/orderwriter"
	"seckill/internal/testenv"
)

// insertOrders commits count orders of saleID directly to the database, which is faster than buying through the API,
// and returns their IDs.
func insertOrders(t *testing.T, stores testenv.Stores, saleID string, count int) (orderIDs []string) {
	db := stores.OpenDatabase(t)
	sql := sqlstore.NewStores(db)
	writer := orderwriter.Writer{
		DB: db, Sales: sql.Sales, Attempts: sql.Attempts, Orders: sql.Orders, Addresses: sql.Addresses, Events: sql.Events,
	}
	clock := testenv.NewClock(domain.Timestamp(time.Now().UnixMilli()))
	parsedSaleID, err := domain.ParseID(saleID)
	require.NoError(t, err)
	attempts := make([]domain.Attempt, count)
	for i := range attempts {
		attempts[i] = domain.Attempt{
			ID:       domain.NewAttemptID(clock.Now()),
			SaleID:   parsedSaleID,
			BuyerID:  fmt.Sprint("shop:", i),
			Quantity: 1,
			Channel:  domain.ChannelWeb,
		}
		orderIDs = append(orderIDs, attempts[i].ID.String())
	}
	for batch := range slices.Chunk(attempts, 50) {
		_, err := writer.CommitAttempts(t.Context(), batch, clock)
		require.NoError(t, err)
	}
	return orderIDs
}

func TestLargeOrderExport(t *testing.T) {
	t.Parallel()
	const orderCount = 550 // exceeds the page size of the export query
	stores := testenv.NewStores(t)
	f := startAPIFixture(t, stores, nil)
	orderIDs := insertOrders(t, stores, f.CreateSale(orderCount, nil).ID, orderCount)

	f.runSequential("aborted export is recorded in the action log", func(t *testing.T, f apiFixture) {
		request, err := http.NewRequest(http.MethodGet, f.URL+"/api/v1/admin/orders/export", nil)
		require.NoError(t, err)
		request.Header.Set("Authorization", "Bearer "+f.Admin.Token)
		response, err := f.HTTP.Do(request)
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
		require.Equal(t, []string{"chunked"}, response.TransferEncoding)
		waitUntilEqual(t, "the action log entry", true, func() bool {
			return slices.Contains(f.listActionsByActor("admin-key"), "exportOrders ")
		})
	})

	f.runSequential("contains every order once, newest first", func(t *testing.T, f apiFixture) {
		slices.Sort(orderIDs)
		slices.Reverse(orderIDs)
		rows := exportOrders(t, f.Admin, "")
		assert.Equal(t, orderIDs, mapSlice(rows, func(row map[string]string) string { return row["orderId"] }))
	})
}
