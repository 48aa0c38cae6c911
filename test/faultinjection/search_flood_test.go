//go:build faultinjection

package faultinjection

import (
	"context"
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/time/rate"

	"seckill/api"
	"seckill/internal/domain"
	"seckill/internal/repo/sqlstore"
	"seckill/internal/testenv"
)

const (
	searchFloodGoodsCount  = 20_000
	searchFloodRate        = 200 // per second
	searchFloodWorkerCount = 400
	maxExpiryDelay         = 2 * time.Second
)

func TestSearchFlood_SaleKeepsSelling(t *testing.T) {
	t.Run("embedded", func(t *testing.T) { runSearchFlood(t, testenv.NewEmbeddedStores(t)) })
	t.Run("services", func(t *testing.T) { runSearchFlood(t, testenv.NewServiceStores(t)) })
}

// runSearchFlood starts the flood while the goods are still being indexed, which is when a search costs most.
func runSearchFlood(t *testing.T, stores testenv.Stores) {
	storeSearchableGoods(t, stores.OpenDatabase(t))
	run := newFloodRun(t, stores)
	limiter := rate.NewLimiter(searchFloodRate, 1)
	var requestCount atomic.Int64
	run.startFlood(searchFloodWorkerCount, func(ctx context.Context) {
		if limiter.Wait(ctx) != nil {
			return
		}
		response, err := run.flooder.TryRequest(http.MethodGet, fmt.Sprint("/api/v1/goods?q=word", requestCount.Add(1)), nil)
		if ctx.Err() == nil && assert.NoError(t, err) {
			assert.Contains(t, []int{http.StatusOK, http.StatusTooManyRequests, http.StatusServiceUnavailable}, response.Status)
		}
	})

	run.requireSaleKeepsSelling()
	requireOrderExpiresOnTime(run)
	page := run.buyers[0].Get("/goods?q=12345+kettle").RequireStatus(http.StatusOK)
	assert.Len(t, testenv.DecodeJSON[api.GoodsList](page).Items, 1)
	t.Logf("RESULT %d searches", requestCount.Load())
}

func storeSearchableGoods(t *testing.T, db *sqlstore.DB) {
	store := sqlstore.NewStores(db).Goods
	const goodsPerTransaction = 1000
	for firstID := 1; firstID <= searchFloodGoodsCount; firstID += goodsPerTransaction {
		require.NoError(t, db.WithBatchTx(t.Context(), func(ctx context.Context) error {
			for id := firstID; id < firstID+goodsPerTransaction; id++ {
				err := store.CreateGoods(ctx, &domain.Goods{
					ID: domain.ID(id), Name: fmt.Sprint("Steel kettle ", id), Title: "With a two-year warranty", Currency: "USD",
					SKUs: []domain.SKU{{Code: testenv.SKU, Price: 100}},
				})
				if err != nil {
					return err
				}
			}
			return nil
		}))
	}
}

func requireOrderExpiresOnTime(run *floodRun) {
	const payWithinSeconds = 1
	buyer := run.buyers[0]
	sale := run.node.CreateSale(1, testenv.JSON{"payWithinSeconds": payWithinSeconds})
	result := buyer.BuyAndWait(sale.ID, nil)
	deadline := time.Now().Add(payWithinSeconds * time.Second)
	testenv.WaitUntil(run.t, "the order expires", func() bool {
		response := buyer.Get("/orders/" + result.OrderID).RequireStatus(http.StatusOK)
		return testenv.DecodeJSON[api.Order](response).Status == api.OrderStatusExpired
	})
	delay := time.Since(deadline)
	run.t.Logf("RESULT expiry %v after the deadline", delay)
	require.Less(run.t, delay, maxExpiryDelay, "expiry delay")
}
