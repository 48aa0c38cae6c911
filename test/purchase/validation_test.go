package purchase_test

import (
	"bufio"
	"encoding/json/jsontext"
	"fmt"
	"maps"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/api"
	"seckill/internal/testenv"
)

func TestCreateSale_InvalidInputNamesFieldAndCreatesNothing(t *testing.T) {
	t.Parallel()
	node, _ := sharedDeployment.GetNodes(t)
	goods := node.CreateGoods()
	newItemInput := func(price, stock any) JSON {
		return JSON{"items": []JSON{{"sku": testenv.SKU, "price": price, "stock": stock}}}
	}
	for _, testCase := range []struct {
		field     string
		overrides JSON
	}{
		{"items[0].stock", newItemInput(1, -1)},
		{"items[0].stock", newItemInput(1, "5")},
		{"items[0].stock", newItemInput(1, 1.5)},
		{"items[0].stock", newItemInput(1, jsontext.Value("99999999999999999999"))},
		{"items[0].price", newItemInput(1e18, 1)},
		{"body", newItemInput(jsontext.Value("1e999"), 1)},
		{"items", JSON{"items": []JSON{}}},
		{"items[0].sku", JSON{"items": []JSON{{"sku": "red", "price": 1, "stock": 1}}}},
		{"endsAt", JSON{"endsAt": "2019-01-01T00:00:00Z"}},
		{"startsAt", JSON{"startsAt": "2020-01-01 20:00"}},
		{"startsAt", JSON{"startsAt": 1700000000}},
		{"limitPerBuyer", JSON{"limitPerBuyer": 0}},
		{"captcha", JSON{"captcha": "yes"}},
		{"admission", JSON{"admission": "lottery"}},
		{"limit", JSON{"limit": 2}},
	} {
		input := newItemInput(1, 1)
		input["goodsId"] = goods.ID
		input["startsAt"] = "2020-01-01T00:00:00Z"
		maps.Copy(input, testCase.overrides)
		problem := node.Admin.Post("/admin/sales", input).RequireProblem(api.ProblemCodeInvalidRequest)
		assert.Equal(t, testCase.field, problem.Field, "%v", testCase.overrides)
	}
	assert.Nil(t, testenv.DecodeJSON[JSON](node.Get("/goods/" + goods.ID).RequireStatus(http.StatusOK))["sale"])
}

func TestPurchase_InvalidInputNamesFieldAndReservesNothing(t *testing.T) {
	t.Parallel()
	node, _ := sharedDeployment.GetNodes(t)
	sale := node.CreateSale(1, nil)
	buyer := node.CreateBuyers(1)[0]
	purchaseRoute := buyer.CreatePurchaseRoute(sale.ID)
	for body, field := range map[string]string{
		`{"quantity": 0}`: "quantity", `{"quantity": -1}`: "quantity", `{"quantity": "1"}`: "quantity",
		`{"quantity": 18446744073709551617}`: "quantity", `{"sku": 5}`: "sku", `{"channel": "fax"}`: "channel",
		`{"price": 1}`: "price", `[]`: "body", `{`: "body", "{\"sku\": \"\xff\"}": "body",
	} {
		assert.Equal(t, field, buyer.Post(purchaseRoute, body).RequireProblem(api.ProblemCodeInvalidRequest).Field, body)
	}
	for _, wait := range []string{"-1", "61", "soon", "NaN", "1&wait=2"} {
		problem := buyer.Get("/sales/" + sale.ID + "/result?wait=" + wait).RequireProblem(api.ProblemCodeInvalidRequest)
		assert.Equal(t, "wait", problem.Field, wait)
	}
	for _, id := range []string{"abc", "0", "99999999999999999999"} {
		for _, route := range []string{"", "/result", "/queue"} {
			buyer.Get("/sales/" + id + route).RequireProblem(api.ProblemCodeNotFound)
		}
		for _, route := range []string{"/captcha", "/path", "/seckill/invalid-token"} {
			buyer.Post("/sales/"+id+route, nil).RequireProblem(api.ProblemCodeNotFound)
		}
	}

	// curl sends this content type, byte-order mark and CRLF for a file saved on Windows.
	formClient := buyer.WithHeader("Content-Type", "application/x-www-form-urlencoded")
	decodeAccepted(formClient.Post(purchaseRoute, "\uFEFF{\"sku\": null}\r\n"))
}

func TestCreateSale_ParsesStartTimeWithSpacesAndOffset(t *testing.T) {
	t.Parallel()
	node, _ := sharedDeployment.GetNodes(t)

	sale := node.CreateSale(1, JSON{"startsAt": " 2099/1/2 20:00 +0800"})

	assert.Equal(t, time.Date(2099, 1, 2, 12, 0, 0, 0, time.UTC), sale.StartsAt)
}

func TestRequestBody_Over1MiBIsRejectedBeforeItEnds(t *testing.T) {
	t.Parallel()
	node, _ := sharedDeployment.GetNodes(t)
	const oversizedLength = 1<<20 + 1
	for _, incompleteRequest := range []string{
		fmt.Sprintf("Content-Length: %d\r\n\r\n", oversizedLength),
		fmt.Sprintf("Transfer-Encoding: chunked\r\n\r\n%x\r\n%s\r\n", oversizedLength, strings.Repeat(" ", oversizedLength)),
	} {
		conn, err := net.Dial("tcp", strings.TrimPrefix(node.URL, "http://"))
		require.NoError(t, err)
		defer conn.Close()
		_, err = fmt.Fprintf(conn, "POST /api/v1/admin/goods HTTP/1.1\r\nHost: shop\r\nAuthorization: Bearer %s\r\n%s",
			testenv.AdminKey, incompleteRequest)
		require.NoError(t, err)

		response, err := http.ReadResponse(bufio.NewReader(conn), nil)

		require.NoError(t, err)
		assert.Equal(t, http.StatusRequestEntityTooLarge, response.StatusCode)
		assert.NoError(t, response.Body.Close())
	}
}
