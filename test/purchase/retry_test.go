package purchase_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"seckill/api"
	"seckill/internal/testenv"
)

func assertRetriesReturnResult(t *testing.T, buyer testenv.Client, purchaseRoute string, expected api.Result) {
	t.Helper()
	for _, body := range []any{
		nil, JSON{"quantity": 7}, JSON{"sku": "unknown"}, JSON{"quantity": -1}, JSON{"unknownField": 1}, "{not json",
	} {
		assert.Equal(t, expected, decodeAccepted(buyer.Post(purchaseRoute, body)), "request body %v", body)
	}
}

func TestPurchase_RetryReturnsSameAttempt(t *testing.T) {
	for name, changeState := range map[string]func(node *testenv.Node, buyer testenv.Client, saleID string){
		"after sell-out": func(node *testenv.Node, _ testenv.Client, saleID string) {
			node.CreateBuyers(1)[0].BuyAndWait(saleID, nil)
		},
		"after token replacement": func(_ *testenv.Node, buyer testenv.Client, saleID string) {
			buyer.CreatePurchaseRoute(saleID)
		},
		"while paused": func(node *testenv.Node, _ testenv.Client, saleID string) {
			node.PostSaleAction(saleID, "pause")
		},
		"after close": func(node *testenv.Node, _ testenv.Client, saleID string) {
			node.PostSaleAction(saleID, "close")
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			nodeA, nodeB := sharedDeployment.GetNodes(t)
			sale := nodeA.CreateSale(2, JSON{"limitPerBuyer": 2})
			buyer := nodeA.CreateBuyers(1)[0]
			purchaseRoute, wonResult := buyUnit(t, buyer, sale.ID)

			changeState(nodeA, buyer, sale.ID)

			assertRetriesReturnResult(t, nodeB.WithToken(buyer.Token), purchaseRoute, wonResult)
			assert.Len(t, testenv.DecodeJSON[api.OrderList](buyer.Get("/orders")).Items, 1)
			nodeA.RequireCleanAudit(sale.ID)
		})
	}
}

func TestPurchaseToken_IsBoundToBuyerAndSaleUntilReplaced(t *testing.T) {
	t.Parallel()
	node, _ := sharedDeployment.GetNodes(t)
	sale := node.CreateSale(5, nil)
	otherSale := node.CreateSale(5, nil)
	buyers := node.CreateBuyers(2)
	replacedRoute := buyers[0].CreatePurchaseRoute(sale.ID)
	purchaseRoute := buyers[0].CreatePurchaseRoute(sale.ID)
	routePrefix := "/sales/" + sale.ID + "/seckill/"

	buyers[0].Post(replacedRoute, nil).RequireProblem(api.ProblemCodePathInvalid)
	buyers[0].Post(routePrefix+"invalid-token", nil).RequireProblem(api.ProblemCodePathInvalid)
	purchaseToken := purchaseRoute[len(routePrefix):]
	buyers[0].Post("/sales/"+otherSale.ID+"/seckill/"+purchaseToken, nil).RequireProblem(api.ProblemCodePathInvalid)
	buyers[1].Post(purchaseRoute, nil).RequireProblem(api.ProblemCodePathInvalid)

	orderID := decodeAccepted(buyers[0].Post(purchaseRoute, nil)).OrderID
	buyers[1].Post(purchaseRoute, nil).RequireProblem(api.ProblemCodePathInvalid)
	otherBuyerResponse := buyers[1].Get("/sales/" + sale.ID + "/result?orderId=" + orderID).RequireStatus(http.StatusOK)
	assert.Equal(t, api.ResultStatusNone, testenv.DecodeJSON[api.Result](otherBuyerResponse).Status)
}

func TestPurchase_ErrorsFollowSpecPrecedenceAndKeepTokenValid(t *testing.T) {
	t.Parallel()
	node, _ := sharedDeployment.GetNodes(t)
	sale := createTwoItemSale(node, 2, 3)
	buyer := node.CreateBuyers(1)[0]
	purchaseRoute := buyer.CreatePurchaseRoute(sale.ID)
	unknownSKU := JSON{"sku": "red", "quantity": 4}
	node.PostSaleAction(sale.ID, "pause")

	buyer.Post("/sales/"+sale.ID+"/seckill/invalid-token", unknownSKU).RequireProblem(api.ProblemCodePathInvalid)
	buyer.Post(purchaseRoute, unknownSKU).RequireProblem(api.ProblemCodePaused)
	node.PostSaleAction(sale.ID, "resume")
	assert.Equal(t, "sku", buyer.Post(purchaseRoute, unknownSKU).RequireProblem(api.ProblemCodeInvalidRequest).Field)
	assert.Equal(t, "sku", buyer.Post(purchaseRoute, nil).RequireProblem(api.ProblemCodeInvalidRequest).Field)
	buyer.Post(purchaseRoute, JSON{"sku": "black", "quantity": 4}).RequireProblem(api.ProblemCodeLimitReached)
	problem := buyer.Post(purchaseRoute, JSON{"sku": "black", "quantity": 3}).RequireProblem(api.ProblemCodeNotEnough)
	assert.EqualValues(t, 2, problem.Remaining)

	orderID := decodeAccepted(buyer.Post(purchaseRoute, JSON{"sku": " ＢＬＡＣＫ ", "quantity": 2, "channel": "iOS"})).OrderID
	buyer.WaitForResult(sale.ID, orderID)
	order := testenv.DecodeJSON[JSON](buyer.Get("/orders/" + orderID).RequireStatus(http.StatusOK))
	assert.Subset(t, order, JSON{
		"id": orderID, "saleId": sale.ID, "sku": "black", "channel": "ios", "amount": float64(2 * testenv.Price),
	})
}
