package api_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/api"
	"seckill/internal/testenv"
)

// createApprovedSale is createMerchantSale followed by an approval. It also returns the sale's staff route.
func (f apiFixture) createApprovedSale(merchant userSession, fields JSON) (api.ManagedSale, string) {
	sale := f.createMerchantSale(merchant, fields)
	f.approveSale(sale.ID)
	return sale, "/admin/sales/" + sale.ID
}

func TestCloseSale_UpcomingSaleEndsAtItsStartAndHidesItsSeed(t *testing.T) {
	t.Parallel()
	f := newSharedFixture(t)
	for _, action := range []string{"close", "withdraw"} {
		sale := f.CreateSale(1, JSON{"startsAt": formatOneHourFromNow(), "admission": "queue"})
		buyer := f.CreateBuyers(1)[0]
		buyer.Post("/sales/"+sale.ID+"/queue", nil).RequireStatus(http.StatusOK)

		closed := decodeOK[api.ManagedSale](f.Admin.Post("/admin/sales/"+sale.ID+"/"+action, nil))

		assert.Equal(t, api.SaleStatusEnded, closed.Status, action)
		assert.Equal(t, closed.StartsAt, *closed.EndsAt, action)
		assert.Empty(t, closed.Queue.Seed, action)
		assert.Equal(t, sale.Queue.SeedHash, closed.Queue.SeedHash, action)
		status := decodeOK[api.QueueStatus](buyer.Get("/sales/" + sale.ID + "/queue"))
		assert.Equal(t, api.QueueReasonEnded, status.Reason, action)
		assert.Empty(t, status.Draw, action)
	}
}

func TestResumeSale_OnlyAnAdminUndoesAnAdminPause(t *testing.T) {
	t.Parallel()
	f := newSharedFixture(t)
	merchant := f.createStaffUser(api.RoleMerchant)
	_, route := f.createApprovedSale(merchant, nil)

	merchant.Post(route+"/pause", nil).RequireStatus(http.StatusOK)
	f.Admin.Post(route+"/pause", nil).RequireStatus(http.StatusOK)
	assert.True(t, decodeOK[api.ManagedSale](merchant.Post(route+"/pause", nil)).PausedByAdmin)
	merchant.Post(route+"/resume", nil).RequireProblem(api.ProblemCodeForbidden)

	f.Admin.Post(route+"/resume", nil).RequireStatus(http.StatusOK)
	merchant.Post(route+"/pause", nil).RequireStatus(http.StatusOK)
	assert.Equal(t, api.SaleStatusOpen, decodeOK[api.ManagedSale](merchant.Post(route+"/resume", nil)).Status)
}

func TestUpdateGoods_MerchantChangeNeedsReview(t *testing.T) {
	t.Parallel()
	f := newSharedFixture(t)
	merchant := f.createStaffUser(api.RoleMerchant)
	const listPrice = 2 * testenv.Price
	for name, patch := range map[string]JSON{
		"name": {"name": "Lamp"}, "title": {"title": "New"}, "description": {"description": "New"}, "image": {"imageUrl": "/a.png"},
		"SKU label":  {"skus": []JSON{{"code": testenv.SKU, "price": listPrice, "label": "New"}}},
		"SKU image":  {"skus": []JSON{{"code": testenv.SKU, "price": listPrice, "imageUrl": "/a.png"}}},
		"list price": {"skus": []JSON{{"code": testenv.SKU, "price": 1}}},
	} {
		f.runSequential(name, func(t *testing.T, f apiFixture) {
			merchantClient := merchant.WithT(t)
			running, runningRoute := f.createApprovedSale(merchant, JSON{"paymentInstructions": "Account 1"})
			goodsID := running.Goods.ID
			upcoming, _ := f.createApprovedSale(merchant, JSON{"goodsId": goodsID, "startsAt": formatOneHourFromNow()})
			order := f.createOrder(running.ID)
			goodsRoute := "/admin/goods/" + goodsID

			merchantClient.Patch(goodsRoute, patch).RequireProblem(api.ProblemCodeConflict)
			merchantClient.Patch(goodsRoute, JSON{"name": " Kettle "}).RequireStatus(http.StatusOK)
			f.Get("/sales/" + upcoming.ID).RequireStatus(http.StatusOK)

			merchantClient.Post(runningRoute+"/close", nil).RequireStatus(http.StatusOK)
			merchantClient.Patch(goodsRoute, patch).RequireStatus(http.StatusOK)
			f.Get("/sales/" + running.ID).RequireProblem(api.ProblemCodeNotFound)
			f.Get("/sales/" + upcoming.ID).RequireProblem(api.ProblemCodeNotFound)
			assert.Nil(t, decodeOK[api.Goods](f.Get("/goods/"+goodsID)).Sale)
			pendingIDs := listIDs(merchantClient, "/admin/sales?pending=true")
			assert.Contains(t, pendingIDs, upcoming.ID)
			assert.NotContains(t, pendingIDs, running.ID)
			assert.Equal(t, api.ResultStatusWon, order.buyer.WaitForResult(running.ID, order.ID).Status)
			assert.Equal(t, order.Order, order.getOrder())
		})
	}
}

func TestUpdateSale_MerchantPaymentInstructionsNeedReview(t *testing.T) {
	t.Parallel()
	f := newSharedFixture(t)
	merchant := f.createStaffUser(api.RoleMerchant)
	patch := JSON{"paymentInstructions": "Account 2"}

	_, upcomingRoute := f.createApprovedSale(merchant, JSON{"startsAt": formatOneHourFromNow()})
	assert.False(t, decodeOK[api.ManagedSale](merchant.Patch(upcomingRoute, patch)).Approved)

	running, route := f.createApprovedSale(merchant, JSON{"paymentInstructions": "Account 1"})
	order := f.createOrder(running.ID)
	merchant.Patch(route, JSON{"paymentInstructions": "Account 1"}).RequireStatus(http.StatusOK)
	merchant.Post(route+"/pause", nil).RequireStatus(http.StatusOK)
	merchant.Patch(route, patch).RequireProblem(api.ProblemCodeConflict)
	pastEnd := time.Now().Add(-time.Minute).Format(time.RFC3339)
	merchant.Patch(route, JSON{"paymentInstructions": "Account 2", "endsAt": pastEnd}).RequireProblem(api.ProblemCodeConflict)
	assert.Equal(t, "Account 1", order.getOrder().PaymentInstructions)

	assert.True(t, decodeOK[api.ManagedSale](f.Admin.Patch(route, patch)).Approved)
	assert.Equal(t, "Account 2", order.getOrder().PaymentInstructions)
}

func TestBanUser_SuspendsTheSalesOfAMerchant(t *testing.T) {
	t.Parallel()
	f := newSharedFixture(t)
	merchant := f.createStaffUser(api.RoleMerchant)
	sale, route := f.createApprovedSale(merchant, nil)
	orderToPay := f.createOrder(sale.ID)
	orderToCancel := f.createOrder(sale.ID)
	buyer := f.CreateBuyers(1)[0]
	purchaseRoute := buyer.CreatePurchaseRoute(sale.ID)

	f.Admin.Post(buildUserRoute(merchant.User.ID)+"/ban", nil).RequireStatus(http.StatusOK)

	buyer.Post(purchaseRoute, nil).RequireProblem(api.ProblemCodePaused)
	f.Get("/sales/" + sale.ID).RequireProblem(api.ProblemCodeNotFound)
	f.Get("/goods/" + sale.Goods.ID).RequireProblem(api.ProblemCodeNotFound)
	assert.NotContains(t, listIDs(f.Client, "/sales?"), sale.ID)
	assert.NotContains(t, listIDs(f.Client, "/goods?"), sale.Goods.ID)
	f.Admin.Post(route+"/resume", nil).RequireProblem(api.ProblemCodeConflict)
	newSale := JSON{"goodsId": sale.Goods.ID, "startsAt": formatOneHourFromNow(), "items": []JSON{{"sku": testenv.SKU, "price": 1, "stock": 1}}}
	f.Admin.Post("/admin/sales", newSale).RequireProblem(api.ProblemCodeConflict)
	assert.Equal(t, api.OrderStatusPaid, orderToPay.recordPayment("merchant-ban").Status)
	assert.Equal(t, api.OrderStatusCancelled, orderToCancel.cancelOrder().Status)

	f.Admin.Post(buildUserRoute(merchant.User.ID)+"/unban", nil).RequireStatus(http.StatusOK)

	assert.Equal(t, api.SaleStatusPaused, decodeOK[api.Goods](f.Get("/goods/"+sale.Goods.ID)).Sale.Status)
	merchant.Post(route+"/resume", nil).RequireProblem(api.ProblemCodeForbidden)
	f.Admin.Post(route+"/resume", nil).RequireStatus(http.StatusOK)
	f.createOrderAs(buyer, sale.ID, nil)
	f.assertStock(sale.ID, stockCounts{available: 3, held: 1, sold: 1})
}

func TestBanUser_CancelsUnpaidOrders(t *testing.T) {
	t.Parallel()
	f := newSharedFixture(t)
	sale := f.CreateSale(3, JSON{"limitPerBuyer": 2})
	unpaid := f.createOrder(sale.ID)
	paid := f.createOrderAs(unpaid.buyer, sale.ID, nil)
	paid.recordPayment("buyer-ban")
	f.createOrder(sale.ID)

	for range 2 {
		f.Admin.Post(buildUserRoute(unpaid.BuyerID)+"/ban", nil).RequireStatus(http.StatusOK)
	}

	require.Equal(t, []string{"order.created", "order.cancelled"}, getEventTypes(f.listOrderEvents(unpaid)))
	f.assertStock(sale.ID, stockCounts{available: 1, held: 1, sold: 1})
	f.waitForRemainingStock(sale.ID, 1)
}
