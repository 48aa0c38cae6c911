package purchase_test

import (
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"

	"seckill/api"
	"seckill/internal/loadgen"
	"seckill/internal/testenv"
)

// assertExactlySoldOut asserts that each unit went to a different buyer, that exactly those buyers got a won result,
// and that all other buyers got sold_out.
func assertExactlySoldOut(t *testing.T, node *testenv.Node, sale api.ManagedSale, report *loadgen.Report) {
	reportedOrders := map[string]string{}
	storedOrders := map[string]string{}
	for _, result := range report.Results {
		if result.Status == loadgen.StatusWon {
			reportedOrders[result.BuyerID] = result.OrderID
		}
	}
	for _, order := range listSaleOrders(node, sale.ID) {
		storedOrders[order.BuyerID] = order.ID
	}
	stock := int(sale.Items[0].Total)
	assert.Len(t, storedOrders, stock)
	assert.Equal(t, storedOrders, reportedOrders)
	assert.Equal(t, report.Buyers-stock, report.StatusCounts[loadgen.StatusSoldOut], "%v", report.StatusCounts)
	node.RequireCleanAudit(sale.ID)
}

func runConcurrentSale(t *testing.T, buyerCount, stock int) {
	node, _ := sharedDeployment.GetNodes(t)
	sale := node.CreateSale(stock, nil)
	assertExactlySoldOut(t, node, sale, sharedDeployment.RunBuyers(t, buyerCount, loadgen.Scenario{Sale: sale}))
}

func TestPurchase_ConcurrentBuyersBuyExactlyTheStock(t *testing.T) {
	runConcurrentSale(t, 500, 20)
}

func TestPurchase_AllBuyersWinWhenStockEqualsDemand(t *testing.T) {
	for range 5 {
		runConcurrentSale(t, 100, 100)
	}
}

func TestPurchase_ConcurrentDuplicatesCreateOneOrder(t *testing.T) {
	t.Parallel()
	nodeA, nodeB := sharedDeployment.GetNodes(t)
	sale := nodeA.CreateSale(100, JSON{"limitPerBuyer": 100})
	buyer := nodeA.CreateBuyers(1)[0]
	purchaseRoute := buyer.CreatePurchaseRoute(sale.ID)
	var requests []func()
	orderIDs := make([]string, 30)
	for i := range orderIDs {
		node := []*testenv.Node{nodeA, nodeB}[i%2]
		requests = append(requests, func() {
			orderIDs[i] = decodeAccepted(node.WithToken(buyer.Token).Post(purchaseRoute, nil)).OrderID
		})
	}

	testenv.RunConcurrently(t, requests...)

	expectedOrderID := buyer.WaitForResult(sale.ID, orderIDs[0]).OrderID
	for _, id := range orderIDs {
		assert.Equal(t, expectedOrderID, id)
	}
	assert.EqualValues(t, 99, nodeA.RequireCleanAudit(sale.ID).Items[0].Available)
}

func TestPurchase_BuyerLimitHoldsAcrossItemsAndNodes(t *testing.T) {
	t.Parallel()
	nodeA, nodeB := sharedDeployment.GetNodes(t)
	sale := createTwoItemSale(nodeA, 50, 2)
	var winCount atomic.Int64
	var tasks []func()
	for _, buyer := range nodeA.CreateBuyers(5) {
		for sku, node := range map[string]*testenv.Node{"white": nodeA, "black": nodeB} {
			client := node.WithToken(buyer.Token)
			tasks = append(tasks, func() {
				for range 2 {
					response := client.Post(client.CreatePurchaseRoute(sale.ID), JSON{"sku": sku, "quantity": 2})
					if response.Status == http.StatusAccepted {
						assert.Equal(t, api.ResultStatusWon, client.WaitForResult(sale.ID, decodeAccepted(response).OrderID).Status)
						winCount.Add(1)
					}
				}
			})
		}
	}

	testenv.RunConcurrently(t, tasks...)

	assert.EqualValues(t, 5, winCount.Load())
	nodeA.RequireCleanAudit(sale.ID)
}
