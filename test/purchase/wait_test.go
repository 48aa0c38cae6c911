package purchase_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"seckill/api"
	"seckill/internal/testenv"
)

func TestPurchase_WaitReturnsFinalResult(t *testing.T) {
	t.Parallel()
	node := testenv.StartNode(t, testenv.NewStores(t), nil)
	sale := node.CreateSale(2, nil)
	buyers := node.CreateBuyers(2)
	purchase := func(buyer testenv.Client, route string) api.Result {
		return testenv.DecodeJSON[api.Result](buyer.Post(route, nil).RequireStatus(http.StatusAccepted))
	}
	route := buyers[0].CreatePurchaseRoute(sale.ID) + "?wait=60"

	result := purchase(buyers[0], route)

	assert.Equal(t, api.ResultStatusWon, result.Status)
	buyers[0].Get("/orders/" + result.OrderID).RequireStatus(http.StatusOK)
	assert.Equal(t, result, purchase(buyers[0], route), "a retry returns the same attempt")
	assert.Equal(t, api.ResultStatusQueued, purchase(buyers[1], buyers[1].CreatePurchaseRoute(sale.ID)).Status, "without wait")
	node.RequireCleanAudit(sale.ID)
}
