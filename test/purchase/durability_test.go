package purchase_test

import (
	"net/http"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/api"
	"seckill/internal/testenv"
)

func TestPurchase_KeepsEveryAcceptedAttemptAfterEmbeddedNodeIsKilled(t *testing.T) {
	t.Parallel()
	const buyerCount, killAfterCount = 200, 50
	node := startEmbeddedNode(t, nil)
	sale := node.CreateSale(buyerCount, nil)
	var mutex sync.Mutex
	var acceptedIDs []string
	var purchases []func()
	for _, buyer := range node.CreateBuyers(buyerCount) {
		route := buyer.CreatePurchaseRoute(sale.ID)
		purchase := func() {
			response, err := buyer.TryRequest(http.MethodPost, route, nil)
			if err != nil {
				return // the node was killed first
			}
			mutex.Lock()
			defer mutex.Unlock()
			acceptedIDs = append(acceptedIDs, decodeAccepted(response).OrderID)
			if len(acceptedIDs) == killAfterCount {
				node.Kill()
			}
		}
		// The second request is a retry, which must wait for the commit too.
		purchases = append(purchases, purchase, purchase)
	}

	testenv.RunConcurrently(t, purchases...)

	node.Restart()
	var storedIDs []string
	for _, order := range listSaleOrders(node, sale.ID) {
		storedIDs = append(storedIDs, order.ID)
	}
	require.GreaterOrEqual(t, len(acceptedIDs), killAfterCount)
	assert.Subset(t, storedIDs, acceptedIDs)
	node.RequireCleanAudit(sale.ID)
}

func TestGetResult_NeverReportsQueuedInEmbeddedMode(t *testing.T) {
	t.Parallel()
	const buyerCount = 50
	node := startEmbeddedNode(t, Settings{"SECKILL_ACCESS_LIMITS": "getResult=off"})
	sale := node.CreateSale(buyerCount, nil)
	var tasks []func()
	for _, buyer := range node.CreateBuyers(buyerCount) {
		route := buyer.CreatePurchaseRoute(sale.ID)
		tasks = append(tasks, func() { decodeAccepted(buyer.Post(route, nil)) }, func() {
			result := api.Result{Status: api.ResultStatusNone}
			for result.Status == api.ResultStatusNone && !t.Failed() {
				result = testenv.DecodeJSON[api.Result](buyer.Get("/sales/" + sale.ID + "/result").RequireStatus(http.StatusOK))
			}
			assert.Equal(t, api.ResultStatusWon, result.Status)
		})
	}

	testenv.RunConcurrently(t, tasks...)

	node.RequireCleanAudit(sale.ID)
}
