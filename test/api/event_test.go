package api_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/api"
	"seckill/internal/testenv"
)

func getEventIDs(events []api.Event) []string {
	return mapSlice(events, func(event api.Event) string { return event.ID })
}

func TestEvents(t *testing.T) {
	t.Parallel()
	f := newSharedFixture(t)

	f.runParallel("each status change emits an event with an order snapshot", func(t *testing.T, f apiFixture) {
		order := f.buyLastUnit(nil)
		order.buyer.Put("/orders/"+order.ID+"/address", homeAddress).RequireStatus(http.StatusOK)
		snapshots := []api.Order{
			order.Order,
			order.cancelOrder(),
			order.recordPayment("late"),
			decodeOK[api.Order](order.postStaffAction("ship", JSON{"carrier": "SF"})),
			decodeOK[api.Order](order.postBuyerAction("receive")),
			decodeOK[api.Order](order.postStaffAction("complete", nil)),
			order.refundOrder(nil),
		}
		order.postBuyerAction("cancel").RequireProblem(api.ProblemCodeConflict)

		events := f.listOrderEvents(order)
		assert.Equal(t, []string{
			"order.created", "order.cancelled", "order.paid", "order.shipped", "order.received", "order.completed", "order.refunded",
		}, getEventTypes(events))
		assert.Equal(t, snapshots, mapSlice(events, func(event api.Event) api.Order { return event.Order }))
		assert.Equal(t, events, f.listOrderEvents(order), "a second read must return the same events")
	})

	f.runParallel("expiry and refund due emit events", func(t *testing.T, f apiFixture) {
		order := f.buyLastUnit(JSON{"payWithinSeconds": 1})
		order.waitForExpiry()
		f.SetStock(order.SaleID, 0)
		order.recordPayment("late")
		assert.Equal(t, []string{"order.created", "order.expired", "order.refund_due"}, getEventTypes(f.listOrderEvents(order)))
	})

	f.runParallel("paginated reader sees each event once during concurrent writes", func(t *testing.T, f apiFixture) {
		const buyerCount = 12
		saleIDs := []string{f.CreateSale(buyerCount, nil).ID, f.CreateSale(buyerCount, nil).ID}
		_, startCursor := f.readEventFeed("")
		var readEvents []api.Event
		tasks := []func(){func() {
			cursor := startCursor
			paidCount := 0
			waitUntilEqual(t, "the order.paid event count", buyerCount, func() int {
				page := decodeOK[api.EventList](f.Admin.Get("/admin/events?limit=3&cursor=" + cursor))
				readEvents = append(readEvents, page.Items...)
				cursor = page.NextCursor
				for _, event := range page.Items {
					if event.Type == "order.paid" && (event.Order.SaleID == saleIDs[0] || event.Order.SaleID == saleIDs[1]) {
						paidCount++
					}
				}
				return paidCount
			})
		}}
		for i, buyer := range f.CreateBuyers(buyerCount) {
			tasks = append(tasks, func() { f.createOrderAs(buyer, saleIDs[i%2], nil).recordPayment("p-1") })
		}
		testenv.RunConcurrently(t, tasks...)

		allEvents, _ := f.readEventFeed(startCursor)
		require.GreaterOrEqual(t, len(allEvents), len(readEvents))
		assert.Equal(t, getEventIDs(allEvents[:len(readEvents)]), getEventIDs(readEvents))
		for _, saleID := range saleIDs {
			f.assertStock(saleID, stockCounts{available: buyerCount / 2, sold: buyerCount / 2})
		}
	})

	f.runParallel("load test orders emit no events and are not listed", func(t *testing.T, f apiFixture) {
		order := f.buyLastUnit(JSON{"rehearsal": true})
		order.recordPayment("p-1")
		assert.Empty(t, f.listOrderEvents(order))
		assert.Empty(t, listIDs(f.Admin, "/admin/orders?saleId="+order.SaleID))
		assert.NotContains(t, listIDs(f.Admin, "/admin/orders?status=paid"), order.ID)
	})

	f.runParallel("unknown cursor is rejected", func(t *testing.T, f apiFixture) {
		assert.Equal(t, "cursor", f.Admin.Get("/admin/events?cursor=start").RequireProblem(api.ProblemCodeInvalidRequest).Field)
		f.Admin.Get("/admin/events?cursor=999999999").RequireProblem(api.ProblemCodeConflict)
	})
}
