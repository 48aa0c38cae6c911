package testenv

import (
	"crypto/rand"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/stretchr/testify/require"

	"seckill/api"
)

// The defaults of CreateGoods and CreateSale.
const (
	SKU      = "white"
	Price    = 9900
	Currency = "CNY"
)

// CreateGoods creates goods with the given SKU codes, or with SKU if there are none.
func (n *Node) CreateGoods(skus ...string) api.Goods {
	n.test.Helper()
	if len(skus) == 0 {
		skus = []string{SKU}
	}
	input := api.GoodsInput{Name: "Kettle", Currency: Currency}
	for _, code := range skus {
		input.Skus = append(input.Skus, api.Sku{Code: code, Price: 2 * Price})
	}
	return DecodeJSON[api.Goods](n.Admin.Post("/admin/goods", input).RequireStatus(http.StatusCreated))
}

// CreateSale creates a running sale of new goods, with one item and no captcha. fields override those of the request.
func (n *Node) CreateSale(stock int, fields JSON) api.ManagedSale {
	n.test.Helper()
	input := JSON{
		"startsAt": time.Now().Add(-time.Hour).Format(time.RFC3339),
		"captcha":  false,
		"items":    []JSON{{"sku": SKU, "price": Price, "stock": stock}},
	}
	maps.Copy(input, fields)
	if input["goodsId"] == nil {
		input["goodsId"] = n.CreateGoods().ID
	}
	return DecodeJSON[api.ManagedSale](n.Admin.Post("/admin/sales", input).RequireStatus(http.StatusCreated))
}

// CreateTokens returns an access token for each external user in subjects, in the same order.
func (n *Node) CreateTokens(subjects ...string) []string {
	n.test.Helper()
	var tokens []string
	for chunk := range slices.Chunk(subjects, 1000) {
		response := n.Admin.Post("/admin/buyer-tokens", JSON{"subjects": chunk}).RequireStatus(http.StatusOK)
		for _, token := range DecodeJSON[api.BuyerTokens](response).Tokens {
			tokens = append(tokens, token.AccessToken)
		}
	}
	return tokens
}

// CreateBuyers returns clients for count new buyers.
func (n *Node) CreateBuyers(count int) []Client {
	n.test.Helper()
	subjects := make([]string, count)
	subjectPrefix := rand.Text()[:8]
	for i := range subjects {
		subjects[i] = fmt.Sprint(subjectPrefix, "-", i)
	}
	buyers := make([]Client, count)
	for i, token := range n.CreateTokens(subjects...) {
		buyers[i] = n.WithToken(token)
	}
	return buyers
}

// RequireCleanAudit audits the sale, and fails the test on any discrepancy.
func (n *Node) RequireCleanAudit(saleID string) api.Audit {
	n.test.Helper()
	audit := DecodeJSON[api.Audit](n.Admin.Get("/admin/sales/" + saleID + "/audit").RequireStatus(http.StatusOK))
	require.True(n.test, audit.Ok, "audit discrepancies: %q", audit.Faults)
	return audit
}

// CreatePurchaseRoute requests a purchase token for a sale without captcha, and returns the purchase route that
// contains it.
func (c Client) CreatePurchaseRoute(saleID string) string {
	c.test.Helper()
	token := DecodeJSON[api.PurchaseToken](c.Post("/sales/"+saleID+"/path", nil).RequireStatus(http.StatusOK))
	return "/sales/" + saleID + "/seckill/" + token.Path
}

// BuyAndWait requests a purchase token, posts body (which may be nil), and returns the final result. An error response
// fails the test.
func (c Client) BuyAndWait(saleID string, body JSON) api.Result {
	c.test.Helper()
	response := c.Post(c.CreatePurchaseRoute(saleID), body).RequireStatus(http.StatusAccepted)
	attempt := DecodeJSON[api.Result](response)
	return c.WaitForResult(saleID, attempt.OrderID)
}

// WaitForResult polls until the attempt orderID is won or lost. It retries after a 503.
func (c Client) WaitForResult(saleID, orderID string) api.Result {
	c.test.Helper()
	var result api.Result
	WaitForSuccess(c.test, "the attempt's result", func() error {
		response := c.Get("/sales/" + saleID + "/result?wait=5&orderId=" + orderID)
		if response.Status == http.StatusServiceUnavailable {
			return fmt.Errorf("%s", response)
		}
		result = DecodeJSON[api.Result](response.RequireStatus(http.StatusOK))
		if result.Status != api.ResultStatusWon && result.Status != api.ResultStatusLost {
			return fmt.Errorf("attempt %s has status %s", orderID, result.Status)
		}
		return nil
	})
	return result
}
