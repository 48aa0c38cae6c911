package api_test

import (
	"crypto/rand"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/api"
	"seckill/internal/testenv"
)

func createGoods(staff testenv.Client, fields JSON) api.Goods {
	skus := []JSON{{"code": testenv.SKU, "price": 2 * testenv.Price}}
	input := JSON{"name": "Kettle", "currency": testenv.Currency, "skus": skus}
	maps.Copy(input, fields)
	return decodeCreated[api.Goods](staff.Post("/admin/goods", input))
}

// createMerchantSale creates a sale of 5 units that merchant owns. fields override those of the request.
func (f apiFixture) createMerchantSale(merchant userSession, fields JSON) api.ManagedSale {
	merchantNode := &testenv.Node{Client: f.Client, Admin: merchant.WithT(f.t)}
	return merchantNode.CreateSale(5, fields)
}

func (f apiFixture) approveSale(saleID string) {
	require.True(f.t, decodeOK[api.ManagedSale](f.Admin.Post("/admin/sales/"+saleID+"/approve", nil)).Approved)
}

func formatOneHourFromNow() string { return time.Now().Add(time.Hour).Format(time.RFC3339) }

func newPriceUpdate(price int) JSON {
	return JSON{"items": []JSON{{"sku": testenv.SKU, "price": price}}}
}

func TestCatalog(t *testing.T) {
	t.Parallel()
	f := newSharedFixture(t)
	merchant := f.createStaffUser(api.RoleMerchant)

	f.runParallel("merchant sale is hidden until approved", func(t *testing.T, f apiFixture) {
		sale := f.createMerchantSale(merchant, nil)
		buyer := f.CreateBuyers(1)[0]
		f.Get("/sales/" + sale.ID).RequireProblem(api.ProblemCodeNotFound)
		buyer.Post("/sales/"+sale.ID+"/path", nil).RequireProblem(api.ProblemCodeNotFound)
		assert.NotContains(t, listIDs(f.Client, "/sales?"), sale.ID)
		assert.Nil(t, decodeOK[api.Goods](f.Get("/goods/"+sale.Goods.ID)).Sale)
		assert.Contains(t, listIDs(f.Admin, "/admin/sales?pending=true"), sale.ID)

		f.approveSale(sale.ID)
		assert.NotContains(t, listIDs(f.Admin, "/admin/sales?pending=true"), sale.ID)
		assert.Contains(t, listIDs(f.Client, "/sales?"), sale.ID)
		assert.Equal(t, sale.ID, decodeOK[api.Goods](f.Get("/goods/"+sale.Goods.ID)).Sale.ID)
		f.createOrderAs(buyer, sale.ID, nil)
	})

	f.runParallel("price change by a merchant requires a new approval", func(t *testing.T, f apiFixture) {
		sale := f.createMerchantSale(merchant, JSON{"startsAt": formatOneHourFromNow()})
		f.approveSale(sale.ID)
		route := "/admin/sales/" + sale.ID
		assert.True(t, decodeOK[api.ManagedSale](f.Admin.Patch(route, newPriceUpdate(5000))).Approved)
		assert.True(t, decodeOK[api.ManagedSale](merchant.WithT(t).Patch(route, newPriceUpdate(5000))).Approved)
		assert.False(t, decodeOK[api.ManagedSale](merchant.WithT(t).Patch(route, newPriceUpdate(1))).Approved)
		f.Get("/sales/" + sale.ID).RequireProblem(api.ProblemCodeNotFound)
	})

	f.runParallel("update invalidates the cached sale", func(t *testing.T, f apiFixture) {
		sale := f.CreateSale(1, JSON{"endsAt": formatOneHourFromNow()})
		etag := f.Get("/sales/" + sale.ID).Header.Get("ETag")
		f.Admin.Patch("/admin/goods/"+sale.Goods.ID, JSON{"title": "新款"}).RequireStatus(http.StatusOK)
		f.Admin.Patch("/admin/sales/"+sale.ID, JSON{"limitPerBuyer": 3, "endsAt": nil}).RequireStatus(http.StatusOK)

		detail := decodeOK[api.Sale](f.WithHeader("If-None-Match", etag).Get("/sales/" + sale.ID))
		assert.Equal(t, api.SaleGoods{ID: sale.Goods.ID, Name: "Kettle", Title: "新款"}, detail.Goods)
		assert.EqualValues(t, 3, detail.LimitPerBuyer)
		assert.Nil(t, detail.EndsAt)
		assert.Equal(t, "新款", decodeOK[api.Goods](f.Get("/goods/"+sale.Goods.ID)).Title)
	})

	f.runParallel("updates that conflict with a running sale are rejected", func(t *testing.T, f apiFixture) {
		sale := f.CreateSale(2, JSON{"limitPerBuyer": 2})
		f.createOrder(sale.ID)
		route := "/admin/sales/" + sale.ID
		for _, update := range []JSON{newPriceUpdate(1), {"startsAt": formatOneHourFromNow()}, {"limitPerBuyer": 1}} {
			f.Admin.Patch(route, update).RequireProblem(api.ProblemCodeConflict)
		}
		f.Admin.Put(route+"/items/"+testenv.SKU+"/stock", JSON{"total": 0}).RequireProblem(api.ProblemCodeConflict)
		skuReplacement := JSON{"skus": []JSON{{"code": "black", "price": 1}}}
		f.Admin.Patch("/admin/goods/"+sale.Goods.ID, skuReplacement).RequireProblem(api.ProblemCodeConflict)
		f.assertStock(sale.ID, stockCounts{available: 1, held: 1})
	})

	f.runParallel("stock update accepts SKU codes with special characters", func(t *testing.T, f apiFixture) {
		for _, code := range []string{"8+256G", "黑色/8+256G", "50%"} {
			sale := f.CreateSale(0, JSON{"goodsId": f.CreateGoods(code).ID, "items": []JSON{{"sku": code, "price": 1, "stock": 1}}})
			route := "/admin/sales/" + sale.ID + "/items/" + url.PathEscape(code) + "/stock"
			f.Admin.Put(route, JSON{"total": 7}).RequireStatus(http.StatusOK)
			f.assertStock(sale.ID, stockCounts{available: 7})
		}
	})

	f.runParallel("search ignores case and has no wildcards", func(t *testing.T, f apiFixture) {
		uniquePrefix := rand.Text()
		nameMatchID := createGoods(f.Admin, JSON{"name": uniquePrefix + " 100% 手冲壶 [Éclair*]"}).ID
		titleMatchID := createGoods(f.Admin, JSON{"title": uniquePrefix + " 1000 Чайник"}).ID
		runningID := f.CreateSale(1, JSON{"goodsId": nameMatchID}).ID
		upcomingID := f.CreateSale(1, JSON{"goodsId": titleMatchID, "startsAt": formatOneHourFromNow()}).ID

		for querySuffix, expected := range map[string][]string{
			"": {nameMatchID, titleMatchID}, " éclair%": {nameMatchID}, " 100% 手冲壶 [éCLAIR*]": {nameMatchID}, " 1000 чайник": {titleMatchID},
			" écl_ir 壶手": nil, " ча%ъ": nil, " ж*": nil, "!": {nameMatchID, titleMatchID},
		} {
			query := url.QueryEscape(strings.ToLower(uniquePrefix) + querySuffix)
			assert.ElementsMatch(t, expected, listIDs(f.Client, "/goods?limit=1&q="+query), querySuffix)
		}
		for phase, expected := range map[string][]string{
			"": {runningID, upcomingID}, "running": {runningID}, "upcoming": {upcomingID}, "ended": nil,
		} {
			assert.ElementsMatch(t, expected, listIDs(f.Client, "/sales?limit=1&q="+uniquePrefix+"&phase="+phase), phase)
		}
		assert.Empty(t, listIDs(merchant.WithT(t), "/admin/goods?q="+uniquePrefix))
		assert.Empty(t, listIDs(merchant.WithT(t), "/admin/sales?q="+uniquePrefix))
	})

	f.runParallel("withdrawal hides the sale permanently and keeps its orders", func(t *testing.T, f apiFixture) {
		for _, withdrawGoods := range []bool{false, true} {
			sale := f.CreateSale(2, nil)
			order := f.createOrder(sale.ID)
			route := "/admin/sales/" + sale.ID
			if withdrawGoods {
				route = "/admin/goods/" + sale.Goods.ID
			}
			f.Admin.Post(route+"/withdraw", nil).RequireStatus(http.StatusOK)

			f.Get("/sales/" + sale.ID).RequireProblem(api.ProblemCodeNotFound)
			f.CreateBuyers(1)[0].Post("/sales/"+sale.ID+"/path", nil).RequireProblem(api.ProblemCodeNotFound)
			f.Admin.Post("/admin/sales/"+sale.ID+"/approve", nil).RequireProblem(api.ProblemCodeConflict)
			assert.Equal(t, withdrawGoods, f.Get("/goods/"+sale.Goods.ID).Status == http.StatusNotFound)
			assert.NotContains(t, listIDs(f.Client, "/sales?"), sale.ID)
			assert.Contains(t, listIDs(f.Admin, "/admin/sales?phase=ended"), sale.ID)

			assert.Equal(t, api.ResultStatusWon, order.buyer.WaitForResult(sale.ID, order.ID).Status)
			assert.Equal(t, api.OrderStatusPaid, order.recordPayment("p-1").Status)
			f.assertStock(sale.ID, stockCounts{available: 1, sold: 1})
		}
	})

	f.runParallel("maximum-length text fields are not truncated", func(t *testing.T, f apiFixture) {
		generateText := func(runeCount int) string { return strings.Repeat("壶", runeCount) }
		goods := createGoods(f.Admin, JSON{
			"name": generateText(200), "title": generateText(300), "description": generateText(10000),
			"skus": []JSON{{"code": generateText(64), "label": generateText(100), "price": 1}},
		})
		assert.Equal(t, goods, decodeOK[api.Goods](f.Admin.Get("/admin/goods/"+goods.ID)))
		sale := f.CreateSale(0, JSON{
			"goodsId": goods.ID, "paymentInstructions": generateText(2000),
			"items": []JSON{{"sku": generateText(64), "price": 1, "stock": 1}},
		})
		order := f.createOrderAs(f.WithToken(f.CreateTokens(strings.Repeat("u", 128))[0]), sale.ID, nil)
		order.recordPayment(generateText(128))
		assert.Equal(t, generateText(128), order.getOrder().Payments[0].Reference)
	})
}
