package api_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/api"
	"seckill/internal/testenv"
)

func (f apiFixture) getETag(route string) string {
	etag := f.Admin.Get(route).RequireStatus(http.StatusOK).Header.Get("ETag")
	require.Regexp(f.t, `^"\w+"$`, etag, route)
	return etag
}

func TestIfMatch_GuardsEveryStaffWrite(t *testing.T) {
	t.Parallel()
	f := newSharedFixture(t)
	sale := f.CreateSale(2, nil)
	order := f.createOrder(sale.ID)
	goodsRoute := "/admin/goods/" + sale.Goods.ID
	saleRoute := "/admin/sales/" + sale.ID
	orderRoute := "/admin/orders/" + order.ID
	checkWrite := func(method, route, suffix string, body JSON) {
		t.Helper()
		etag := f.getETag(route)
		f.Admin.WithHeader("If-Match", `"stale"`).Do(method, route+suffix, body).RequireProblem(api.ProblemCodePreconditionFailed)
		require.Equal(t, etag, f.getETag(route), route+suffix)

		response := f.Admin.WithHeader("If-Match", etag).Do(method, route+suffix, body).RequireStatus(http.StatusOK)
		assert.Equal(t, f.getETag(route), response.Header.Get("ETag"), route+suffix)
		assert.NotEqual(t, etag, response.Header.Get("ETag"), route+suffix)
	}

	checkWrite(http.MethodPost, "/admin/orders/"+f.createOrder(sale.ID).ID, "/cancel", nil)
	for _, reference := range []string{"if-match-1", "if-match-2"} {
		checkWrite(http.MethodPost, orderRoute, "/payments", JSON{"reference": reference, "amount": order.Amount, "currency": order.Currency})
	}
	checkWrite(http.MethodPost, orderRoute, "/ship", JSON{"trackingNumber": "1"})
	checkWrite(http.MethodPost, orderRoute, "/ship", JSON{"trackingNumber": "2"})
	order.postBuyerAction("receive").RequireStatus(http.StatusOK)
	checkWrite(http.MethodPost, orderRoute, "/complete", nil)
	checkWrite(http.MethodPost, orderRoute, "/refund", JSON{"reference": "if-match-2"})
	checkWrite(http.MethodPatch, saleRoute, "", JSON{"limitPerBuyer": 2})
	checkWrite(http.MethodPut, saleRoute, "/items/"+testenv.SKU+"/stock", JSON{"total": 9})
	for _, suffix := range []string{"/approve", "/pause", "/resume", "/close", "/withdraw"} {
		checkWrite(http.MethodPost, saleRoute, suffix, nil)
	}
	checkWrite(http.MethodPatch, goodsRoute, "", JSON{"title": "New"})
	checkWrite(http.MethodPost, goodsRoute, "/withdraw", nil)
}

func TestIfMatch_AcceptsWildcardListAndWeakPrefix(t *testing.T) {
	t.Parallel()
	f := newSharedFixture(t)
	route := "/admin/sales/" + f.CreateSale(1, nil).ID
	for _, template := range []string{"*", "W/{etag}", `"other", W/{etag} ,"last"`} {
		header := strings.ReplaceAll(template, "{etag}", f.getETag(route))
		f.Admin.WithHeader("If-Match", header).Patch(route, JSON{"captcha": true}).RequireStatus(http.StatusOK)
	}
	f.createStaffUser(api.RoleMerchant).WithHeader("If-Match", `"stale"`).Patch(route, JSON{}).RequireProblem(api.ProblemCodeNotFound)
}

func TestIfMatch_OneOfConcurrentEditorsSucceeds(t *testing.T) {
	t.Parallel()
	f := newSharedFixture(t)
	route := "/admin/goods/" + f.CreateGoods().ID
	editor := f.Admin.WithHeader("If-Match", f.getETag(route))
	var successCount atomic.Int64
	var edits []func()
	for i := range 8 {
		edits = append(edits, func() {
			response := editor.Patch(route, JSON{"title": fmt.Sprint("Edit ", i)})
			if response.Status == http.StatusOK {
				successCount.Add(1)
				return
			}
			response.RequireProblem(api.ProblemCodePreconditionFailed)
		})
	}
	testenv.RunConcurrently(t, edits...)
	assert.EqualValues(t, 1, successCount.Load())
}

func TestSaleETag_ChangesWithGoodsButNotWithOrders(t *testing.T) {
	t.Parallel()
	f := newSharedFixture(t)
	sale := f.CreateSale(2, nil)
	route := "/admin/sales/" + sale.ID
	etag := f.getETag(route)

	f.createOrder(sale.ID).cancelOrder()
	f.createOrder(sale.ID).recordPayment("sale-etag")
	assert.Equal(t, etag, f.getETag(route))

	f.Admin.Patch("/admin/goods/"+sale.Goods.ID, JSON{"name": "Lamp"}).RequireStatus(http.StatusOK)
	assert.NotEqual(t, etag, f.getETag(route))
}
