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

func getPaymentStates(order api.Order) []string {
	return mapSlice(order.Payments, func(payment api.Payment) string { return string(payment.State) })
}

func TestPayments(t *testing.T) {
	t.Parallel()
	f := newSharedFixture(t)

	f.runParallel("repeated reference is idempotent", func(t *testing.T, f apiFixture) {
		order := f.buyLastUnit(nil)
		notifyPayment := func() { assert.Equal(t, api.OrderStatusPaid, order.recordPayment("p-1").Status) }
		testenv.RunConcurrently(t, notifyPayment, notifyPayment, notifyPayment, notifyPayment)

		assert.Equal(t, []string{"applied"}, getPaymentStates(order.getOrder()))
		assert.Equal(t, []string{"order.created", "order.paid"}, getEventTypes(f.listOrderEvents(order)))
		f.assertStock(order.SaleID, stockCounts{sold: 1})
	})

	f.runParallel("wrong amount or currency is rejected", func(t *testing.T, f apiFixture) {
		order := f.buyLastUnit(nil)
		for _, payment := range []JSON{
			{"reference": "p-1", "amount": order.Amount - 1, "currency": "CNY"},
			{"reference": "p-1", "amount": order.Amount + 1, "currency": "CNY"},
			{"reference": "p-1", "amount": order.Amount, "currency": "USD"},
		} {
			order.postStaffAction("payments", payment).RequireProblem(api.ProblemCodeConflict)
		}
		assert.Equal(t, order.Order, order.getOrder())
	})

	f.runParallel("late payment reacquires the stock", func(t *testing.T, f apiFixture) {
		expired := f.buyLastUnit(JSON{"payWithinSeconds": 1})
		cancelled := f.buyLastUnit(nil)
		cancelled.cancelOrder()
		expired.waitForExpiry()
		for _, order := range []orderFixture{expired, cancelled} {
			f.waitForRemainingStock(order.SaleID, 1)
			assert.Equal(t, api.OrderStatusPaid, order.recordPayment("late").Status)
			f.waitForRemainingStock(order.SaleID, 0)
			f.assertStock(order.SaleID, stockCounts{sold: 1})
		}
	})

	f.runParallel("late payment for a resold unit is due for refund", func(t *testing.T, f apiFixture) {
		lateOrder := f.buyLastUnit(nil)
		lateOrder.cancelOrder()
		f.waitForRemainingStock(lateOrder.SaleID, 1)
		f.createOrder(lateOrder.SaleID)

		refundDue := lateOrder.recordPayment("late")
		assert.Equal(t, api.OrderStatusRefundDue, refundDue.Status)
		assert.Equal(t, lateOrder.Amount, refundDue.Owed)
		refunded := lateOrder.refundOrder(JSON{"restock": true})
		assert.Equal(t, api.OrderStatusRefunded, refunded.Status)
		assert.Zero(t, refunded.Owed)
		f.assertStock(lateOrder.SaleID, stockCounts{held: 1})
	})

	f.runParallel("late payment takes no stock in a waiting room sale", func(t *testing.T, f apiFixture) {
		sale := f.CreateSale(2, JSON{"admission": "queue", "turnSeconds": 600})
		buyer := f.CreateBuyers(1)[0]
		waitUntilEqual(t, "the admission", api.QueueStateAdmitted, func() api.QueueState {
			time.Sleep(100 * time.Millisecond) // stays below the rate limit of the route
			return decodeOK[api.QueueStatus](buyer.Post("/sales/"+sale.ID+"/queue", nil)).State
		})
		order := f.createOrderAs(buyer, sale.ID, nil)
		order.cancelOrder()

		assert.Equal(t, api.OrderStatusRefundDue, order.recordPayment("late").Status)
		f.assertStock(sale.ID, stockCounts{available: 2})
	})

	f.runParallel("second payment is due for refund until refunded", func(t *testing.T, f apiFixture) {
		order := f.buyLastUnit(nil)
		order.recordPayment("wx-a")
		overpaid := order.recordPayment("WX-A")
		assert.Equal(t, []string{"applied", "owed"}, getPaymentStates(overpaid))
		assert.Equal(t, order.Amount, overpaid.Owed)

		order.postStaffAction("refund", JSON{"reference": "wx-b"}).RequireProblem(api.ProblemCodeInvalidRequest)
		order.refundOrder(JSON{"reference": "WX-A", "restock": true})
		afterRefund := order.recordPayment("WX-A")
		assert.Equal(t, api.OrderStatusPaid, afterRefund.Status)
		assert.Equal(t, []string{"applied", "refunded"}, getPaymentStates(afterRefund))
		assert.Empty(t, listIDs(f.Admin, "/admin/orders?owed=true&saleId="+order.SaleID))
		f.assertStock(order.SaleID, stockCounts{sold: 1})
	})

	f.runParallel("late notification does not reopen a refunded order", func(t *testing.T, f apiFixture) {
		order := f.buyLastUnit(nil)
		order.recordPayment("p-1")
		refunded := order.refundOrder(JSON{"restock": true})
		assert.Equal(t, refunded, order.recordPayment("p-1"))

		paidAgain := order.recordPayment("p-2")
		assert.Equal(t, api.OrderStatusRefunded, paidAgain.Status)
		assert.Equal(t, order.Amount, paidAgain.Owed)
		f.assertStock(order.SaleID, stockCounts{available: 1})
	})

	f.runParallel("payment concurrent with expiry sells the unit once", func(t *testing.T, f apiFixture) {
		const unitCount = 10
		sale := f.CreateSale(unitCount, JSON{"payWithinSeconds": 1})
		var tasks []func()
		for i := range unitCount {
			tasks = append(tasks, func() {
				order := f.createOrder(sale.ID)
				time.Sleep(time.Until(order.PayBy) + time.Duration(i-2)*40*time.Millisecond)
				assert.Equal(t, api.OrderStatusPaid, order.recordPayment("p-1").Status)
				assert.Contains(t, []int{2, 3}, order.getOrder().Revision, "2 is paid before expiry, 3 is paid after expiry")
			})
		}
		testenv.RunConcurrently(t, tasks...)
		f.assertStock(sale.ID, stockCounts{sold: unitCount})
	})

	f.runParallel("concurrent late payments for one unit have one winner", func(t *testing.T, f apiFixture) {
		sale := f.CreateSale(1, nil)
		var payments []func()
		for range 4 {
			f.waitForRemainingStock(sale.ID, 1)
			order := f.createOrder(sale.ID)
			order.cancelOrder()
			payments = append(payments, func() { order.recordPayment("late") })
		}
		testenv.RunConcurrently(t, payments...)

		assert.Len(t, listIDs(f.Admin, "/admin/orders?status=refund_due&owed=true&saleId="+sale.ID), 3)
		f.assertStock(sale.ID, stockCounts{sold: 1})
	})

	f.runParallel("unpaid order has payment instructions without a checkout URL", func(t *testing.T, f apiFixture) {
		order := f.buyLastUnit(JSON{"paymentInstructions": "请到柜台付款"})
		assert.Equal(t, "请到柜台付款", order.PaymentInstructions)
		assert.Empty(t, order.PayURL)
		assert.Empty(t, order.recordPayment("cash").PaymentInstructions)
	})

	f.runParallel("test payment returns 404 outside demo mode", func(t *testing.T, f apiFixture) {
		order := f.buyLastUnit(nil)
		order.postBuyerAction("test-payment").RequireStatus(http.StatusNotFound)
		require.Equal(t, api.OrderStatusUnpaid, order.getOrder().Status)
		assert.Empty(t, decodeOK[api.Site](f.Get("/site")).DemoLogins)
	})
}
