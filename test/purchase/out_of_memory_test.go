//go:build services

package purchase_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/api"
	"seckill/internal/testenv"
)

func TestResult_IsReadFromDatabaseWhileRedisIsOutOfMemory(t *testing.T) {
	t.Parallel()
	stores := testenv.NewServiceStores(t)
	redis := testenv.StartRedis(t)
	stores.Redis = redis.URL
	node := testenv.StartNode(t, stores, Settings{"SECKILL_ROLES": "api"})
	sale := node.CreateSale(1, nil)
	buyer := node.CreateBuyers(1)[0]
	purchaseRoute := buyer.CreatePurchaseRoute(sale.ID)
	attempt := decodeAccepted(buyer.Post(purchaseRoute, nil))

	require.NoError(t, redis.Client.ConfigSet(t.Context(), "maxmemory", "1").Err())
	testenv.NewNode(t, testenv.BuildBinary(t), stores, Settings{"SECKILL_ROLES": "worker"}, "serve").Launch()

	assert.Equal(t, api.ResultStatusWon, buyer.WaitForResult(sale.ID, attempt.OrderID).Status)
	testenv.WaitUntil(t, "a retry of the purchase to return won", func() bool {
		return decodeAccepted(buyer.Post(purchaseRoute, nil)).Status == api.ResultStatusWon
	})
	stuck := testenv.DecodeJSON[api.ManagedSale](node.Admin.Get("/admin/sales/" + sale.ID).RequireStatus(http.StatusOK))
	assert.EqualValues(t, 1, stuck.Backlog, "Redis must still hold the attempt as queued")
	require.NoError(t, redis.Client.ConfigSet(t.Context(), "maxmemory", "0").Err())
	node.RequireCleanAudit(sale.ID)
}
