//go:build services

package purchase_test

import (
	"context"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/api"
	"seckill/internal/domain"
	"seckill/internal/loadgen"
	"seckill/internal/mq"
	"seckill/internal/testenv"
)

func TestPurchase_10000BuyersOnTwoNodesBuyExactly100Units(t *testing.T) {
	runConcurrentSale(t, 10000, 100)
}

func TestPurchase_SellsExactlyTheStockAfterRedisFlush(t *testing.T) {
	stores := testenv.NewServiceStores(t)
	redis := testenv.StartRedis(t)
	stores.Redis = redis.URL
	deployment := testenv.StartDeployment(t, stores, Settings{"SECKILL_ACCESS_LIMITS": "createPath=off"})
	nodeA, nodeB := deployment.GetNodes(t)
	sale := nodeA.CreateSale(200, nil)
	earlyBuyer := nodeA.CreateBuyers(1)[0]
	otherSale := nodeA.CreateSale(2, nil)
	purchaseRoute, wonResult := buyUnit(t, earlyBuyer, otherSale.ID)
	var finishedCount atomic.Int64

	flushMidSale := func(loadgen.Buyer, loadgen.BuyerResult) {
		if finishedCount.Add(1) == 20 {
			assert.NoError(t, redis.Client.FlushAll(context.Background()).Err())
		}
	}

	report := deployment.RunBuyers(t, 400, loadgen.Scenario{Sale: sale, Concurrency: 16, OnFinal: flushMidSale})

	storedOrders := map[string]string{}
	for _, order := range listSaleOrders(nodeA, sale.ID) {
		storedOrders[order.BuyerID] = order.ID
	}
	assert.Len(t, storedOrders, 200)
	assert.Zero(t, report.StatusCounts[loadgen.StatusFailed])
	for _, result := range report.Results {
		if result.Status == loadgen.StatusWon {
			assert.Equal(t, storedOrders[result.BuyerID], result.OrderID)
		}
	}
	earlyBuyer = nodeB.WithToken(earlyBuyer.Token)
	assert.Equal(t, wonResult, earlyBuyer.WaitForResult(otherSale.ID, wonResult.OrderID))
	assert.Equal(t, wonResult, decodeAccepted(earlyBuyer.Post(purchaseRoute, nil)))
	earlyBuyer.Post(earlyBuyer.CreatePurchaseRoute(otherSale.ID), nil).RequireProblem(api.ProblemCodeLimitReached)
	nodeA.RequireCleanAudit(sale.ID)
}

func TestOrderConsumer_AcknowledgesRedeliveryWithoutNewOrder(t *testing.T) {
	t.Parallel()
	stores := testenv.NewServiceStores(t)
	node := testenv.StartNode(t, stores, nil)
	sale := node.CreateSale(5, JSON{"limitPerBuyer": 5})
	buyUnit(t, node.CreateBuyers(1)[0], sale.ID)
	order := listSaleOrders(node, sale.ID)[0]
	broker, err := mq.NewBroker([]string{stores.AMQP}, nil)
	require.NoError(t, err)
	queue := broker.NewQueue(stores.ReadNamespace(t))
	defer queue.Close()

	saleID, err := domain.ParseID(sale.ID)
	require.NoError(t, err)
	duplicateID, err := domain.ParseAttemptID(order.ID)
	require.NoError(t, err)
	// The last attempt is new, so its order proves that the two duplicates before it were consumed.
	for _, id := range []domain.AttemptID{duplicateID, duplicateID, domain.NewAttemptID(1)} {
		attempt := domain.Attempt{ID: id, SaleID: saleID, BuyerID: order.BuyerID, Quantity: 1, Channel: domain.ChannelWeb}
		entry := domain.OutboxEntry{ID: "1-1", Attempts: []domain.Attempt{attempt}}
		require.NoError(t, queue.Publish(t.Context(), []domain.OutboxEntry{entry}))
	}

	testenv.WaitUntil(t, "the new order", func() bool { return len(listSaleOrders(node, sale.ID)) > 1 })
	assert.EqualValues(t, 2, node.RequireCleanAudit(sale.ID).Items[0].Held)
	require.Zero(t, node.Stop())
	for _, queueSuffix := range []string{"attempts", "parked"} {
		queueName := "seckill." + stores.ReadNamespace(t) + "." + queueSuffix
		queueState, err := testenv.OpenChannel(t, stores.AMQP).QueueDeclarePassive(queueName, true, false, false, false, nil)
		require.NoError(t, err)
		assert.Zero(t, queueState.Messages, queueSuffix)
	}
}
