// Package purchase_test tests the purchase flow through the HTTP API, and the startup and shutdown of a node. The
// database's own stock and limit checks are tested in package orderwriter, because Redis rejects those requests first.
package purchase_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"seckill/api"
	"seckill/internal/testenv"
)

type (
	JSON     = testenv.JSON
	Settings = testenv.Settings
)

var sharedDeployment testenv.Deployment

func TestMain(m *testing.M) { sharedDeployment.RunTests(m.Run) }

// startEmbeddedNode starts a node with embedded stores that only t uses.
func startEmbeddedNode(t *testing.T, settings Settings) *testenv.Node {
	return testenv.StartNode(t, testenv.NewEmbeddedStores(t), settings)
}

func decodeAccepted(response testenv.Response) api.Result {
	return testenv.DecodeJSON[api.Result](response.RequireStatus(http.StatusAccepted))
}

// buyUnit buys one unit and requires the attempt to win. It returns the route with the used purchase token, and the
// result.
func buyUnit(t *testing.T, buyer testenv.Client, saleID string) (purchaseRoute string, result api.Result) {
	purchaseRoute = buyer.CreatePurchaseRoute(saleID)
	result = buyer.WaitForResult(saleID, decodeAccepted(buyer.Post(purchaseRoute, nil)).OrderID)
	require.Equal(t, api.ResultStatusWon, result.Status)
	return purchaseRoute, result
}

func createTwoItemSale(node *testenv.Node, stock, limitPerBuyer int) api.ManagedSale {
	return node.CreateSale(0, JSON{
		"goodsId":       node.CreateGoods("white", "black").ID,
		"limitPerBuyer": limitPerBuyer,
		"items": []JSON{
			{"sku": "white", "price": testenv.Price, "stock": stock},
			{"sku": "black", "price": testenv.Price, "stock": stock},
		},
	})
}

func listSaleOrders(node *testenv.Node, saleID string) []api.Order {
	response := node.Admin.Get("/admin/orders?limit=500&saleId=" + saleID).RequireStatus(http.StatusOK)
	return testenv.DecodeJSON[api.OrderList](response).Items
}
