//go:build services

package api_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"seckill/api"
	"seckill/internal/testenv"
)

// Without a worker the attempts stay queued, so the staff changes commit before the attempts are decided.
func TestQueuedAttempt_ObeysLaterBanAndReview(t *testing.T) {
	t.Parallel()
	stores := testenv.NewServiceStores(t)
	f := startAPIFixture(t, stores, testenv.Settings{"SECKILL_ROLES": "api"})
	queueAttempt := func(buyer testenv.Client, saleID string) string {
		response := buyer.Post(buyer.CreatePurchaseRoute(saleID), nil).RequireStatus(http.StatusAccepted)
		return testenv.DecodeJSON[api.Result](response).OrderID
	}
	sale := f.CreateSale(2, nil)
	otherBuyer := f.CreateBuyers(1)[0]
	bannedOrderID := queueAttempt(f.WithToken(f.CreateTokens("banned")[0]), sale.ID)
	otherOrderID := queueAttempt(otherBuyer, sale.ID)
	f.Admin.Post(buildUserRoute("shop:banned")+"/ban", nil).RequireStatus(http.StatusOK)

	merchant := f.createStaffUser(api.RoleMerchant)
	editedSale, route := f.createApprovedSale(merchant, nil)
	unreviewedAttemptID := queueAttempt(otherBuyer, editedSale.ID)
	merchant.Post(route+"/close", nil).RequireStatus(http.StatusOK)
	merchant.Patch("/admin/goods/"+editedSale.Goods.ID, JSON{"name": "Lamp"}).RequireStatus(http.StatusOK)

	testenv.StartNode(t, stores, baseSettings.With(testenv.Settings{"SECKILL_ROLES": "worker"}))

	assert.Equal(t, api.ResultStatusWon, otherBuyer.WaitForResult(sale.ID, otherOrderID).Status)
	assert.Equal(t, api.ResultReasonEnded, otherBuyer.WaitForResult(editedSale.ID, unreviewedAttemptID).Reason)
	f.waitForRemainingStock(sale.ID, 1)
	events := f.listOrderEvents(orderFixture{ID: bannedOrderID})
	assert.Equal(t, []string{"order.created", "order.cancelled"}, getEventTypes(events))
	f.assertStock(sale.ID, stockCounts{available: 1, held: 1})
}
