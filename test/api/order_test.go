package api_test

import (
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"seckill/api"
	"seckill/internal/testenv"
)

func TestOrders(t *testing.T) {
	t.Parallel()
	f := newSharedFixture(t)

	f.runParallel("unpaid order expires and its unit is resold", func(t *testing.T, f apiFixture) {
		expiring := f.buyLastUnit(JSON{"payWithinSeconds": 1})
		assert.Equal(t, time.Second, expiring.PayBy.Sub(expiring.CreatedAt))
		expiring.waitForExpiry()
		assert.False(t, expiring.getOrder().UpdatedAt.Before(expiring.PayBy))

		f.Admin.Patch("/admin/sales/"+expiring.SaleID, JSON{"payWithinSeconds": 900}).RequireStatus(http.StatusOK)
		f.waitForRemainingStock(expiring.SaleID, 1)
		f.createOrder(expiring.SaleID)
		f.assertStock(expiring.SaleID, stockCounts{held: 1})
	})

	f.runParallel("cancellation returns the units once", func(t *testing.T, f apiFixture) {
		sale := f.CreateSale(3, JSON{"limitPerBuyer": 3})
		order := f.createOrderAs(f.CreateBuyers(1)[0], sale.ID, JSON{"quantity": 3})
		assert.EqualValues(t, 3*testenv.Price, order.Amount)

		cancelled := order.cancelOrder()
		assert.Equal(t, api.OrderStatusCancelled, cancelled.Status)
		assert.Equal(t, cancelled, decodeOK[api.Order](order.postStaffAction("cancel", nil)))
		f.waitForRemainingStock(sale.ID, 3)
		f.createOrder(sale.ID)
		f.assertStock(sale.ID, stockCounts{available: 2, held: 1})
	})

	f.runParallel("status transitions follow the order state machine", func(t *testing.T, f apiFixture) {
		order := f.buyLastUnit(nil)
		order.postStaffAction("ship", nil).RequireProblem(api.ProblemCodeConflict)
		order.postStaffAction("refund", nil).RequireProblem(api.ProblemCodeConflict)
		order.recordPayment("p-1")
		order.postBuyerAction("cancel").RequireProblem(api.ProblemCodeConflict)
		order.postBuyerAction("receive").RequireProblem(api.ProblemCodeConflict)
		order.postStaffAction("ship", JSON{"carrier": "顺丰", "trackingNumber": "SF1"}).RequireStatus(http.StatusOK)
		order.postStaffAction("ship", JSON{"carrier": "顺丰", "trackingNumber": "SF2"}).RequireStatus(http.StatusOK)
		order.postStaffAction("complete", nil).RequireProblem(api.ProblemCodeConflict)
		order.postBuyerAction("receive").RequireStatus(http.StatusOK)
		order.postStaffAction("complete", nil).RequireStatus(http.StatusOK)

		completed := order.getOrder()
		assert.Equal(t, api.OrderStatusCompleted, completed.Status)
		assert.Equal(t, &api.Shipment{Carrier: "顺丰", TrackingNumber: "SF2"}, completed.Shipment)
		f.assertStock(order.SaleID, stockCounts{sold: 1})
	})

	f.runParallel("refund restocks only on request", func(t *testing.T, f apiFixture) {
		sale := f.CreateSale(2, nil)
		notRestocked := f.createOrder(sale.ID)
		restocked := f.createOrder(sale.ID)
		notRestocked.recordPayment("p-1")
		restocked.recordPayment("p-2")

		assert.Equal(t, api.OrderStatusRefunded, notRestocked.refundOrder(nil).Status)
		f.assertStock(sale.ID, stockCounts{sold: 2})
		firstRefund := restocked.refundOrder(JSON{"restock": true})
		repeatedRefund := restocked.refundOrder(JSON{"restock": true})
		assert.Equal(t, firstRefund, repeatedRefund)
		f.assertStock(sale.ID, stockCounts{available: 1, sold: 1})
		f.waitForRemainingStock(sale.ID, 1)
	})

	f.runParallel("order records its channel", func(t *testing.T, f apiFixture) {
		sale := f.CreateSale(4, nil)
		for rawChannel, expected := range map[string]string{"": "web", "android": "android", " iOS ": "ios"} {
			assert.EqualValues(t, expected, f.createOrderAs(f.CreateBuyers(1)[0], sale.ID, JSON{"channel": rawChannel}).Channel)
		}
		buyer := f.CreateBuyers(1)[0]
		response := buyer.Post(buyer.CreatePurchaseRoute(sale.ID), JSON{"channel": "fax"})
		assert.Equal(t, "channel", response.RequireProblem(api.ProblemCodeInvalidRequest).Field)
	})

	f.runParallel("order keeps the name and price from purchase time", func(t *testing.T, f apiFixture) {
		sale := f.CreateSale(2, nil)
		orderBeforeUpdate := f.createOrder(sale.ID)
		update := JSON{"name": "Teapot", "skus": []JSON{{"code": testenv.SKU, "label": "Ivory", "price": 1}}}
		f.Admin.Patch("/admin/goods/"+sale.Goods.ID, update).RequireStatus(http.StatusOK)
		orderAfterUpdate := f.createOrder(sale.ID)

		assert.Equal(t, orderBeforeUpdate.Order, orderBeforeUpdate.getOrder())
		assert.Equal(t, "Kettle", orderBeforeUpdate.GoodsName)
		assert.Equal(t, "Teapot", orderAfterUpdate.GoodsName)
		assert.Equal(t, "Ivory", orderAfterUpdate.SkuLabel)
		assert.EqualValues(t, testenv.Price, orderBeforeUpdate.Price)
	})

	f.runParallel("lists are filtered and paginated newest first", func(t *testing.T, f apiFixture) {
		sale := f.CreateSale(5, JSON{"limitPerBuyer": 2})
		buyer := f.CreateBuyers(1)[0]
		otherSaleOrder := f.createOrderAs(buyer, f.CreateSale(1, nil).ID, nil)
		paid := f.createOrderAs(buyer, sale.ID, nil)
		cancelled := f.createOrder(sale.ID)
		overpaid := f.createOrder(sale.ID)
		unpaid := f.createOrderAs(buyer, sale.ID, nil)
		paid.recordPayment("p-1")
		cancelled.cancelOrder()
		overpaid.recordPayment("p-2")
		overpaid.recordPayment("p-3")

		assertListed := func(client testenv.Client, path string, expected ...orderFixture) {
			ids := mapSlice(expected, func(order orderFixture) string { return order.ID })
			slices.Sort(ids)
			slices.Reverse(ids)
			assert.Equal(t, ids, listIDs(client, path), path)
		}
		saleOrdersPath := "/admin/orders?saleId=" + sale.ID
		assertListed(f.Admin, saleOrdersPath+"&limit=1", paid, cancelled, overpaid, unpaid)
		assertListed(f.Admin, saleOrdersPath+"&limit=3", paid, cancelled, overpaid, unpaid)
		assertListed(f.Admin, saleOrdersPath+"&status=PAID", paid, overpaid)
		assertListed(f.Admin, saleOrdersPath+"&status=shipped")
		assertListed(f.Admin, saleOrdersPath+"&owed=true", overpaid)
		assertListed(f.Admin, "/admin/orders?limit=2&buyerId="+paid.BuyerID, otherSaleOrder, paid, unpaid)
		assertListed(f.Admin, "/admin/orders?saleId=unknown")
		assertListed(buyer, "/orders?limit=2", otherSaleOrder, paid, unpaid)
		assertListed(buyer, "/orders?status=unpaid&saleId="+sale.ID, unpaid)
		assert.Contains(t, listIDs(f.Admin, "/admin/orders?status=cancelled"), cancelled.ID)

		assert.Equal(t, "status", buyer.Get("/orders?status=lost").RequireProblem(api.ProblemCodeInvalidRequest).Field)
		assert.Equal(t, "cursor", buyer.Get("/orders?cursor=first").RequireProblem(api.ProblemCodeInvalidRequest).Field)
	})
}
