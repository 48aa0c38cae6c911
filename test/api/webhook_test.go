package api_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"seckill/api"
	"seckill/internal/testenv"
)

func TestWebhook(t *testing.T) {
	t.Parallel()
	webhook := startWebhookServer(t)
	f := startAPIFixture(t, testenv.NewStores(t), webhook.settings.With(testenv.Settings{"SECKILL_EVENT_RETENTION": "1s"}))
	sale := f.CreateSale(10, nil)

	f.runSequential("events are delivered after an outage, a restart and pruning", func(t *testing.T, f apiFixture) {
		webhook.failingOrderIDs.Store(allOrders, true)
		order := f.createOrder(sale.ID)
		paid := order.recordPayment("p-1")
		subscriber := f.waitForRetryCount(2)
		assert.Positive(t, subscriber.LagSeconds)
		assert.NotEmpty(t, subscriber.LastError)
		waitUntilEqual(t, "seckill_events_pending to be 2", true, func() bool {
			metrics := f.Admin.WithoutBasePath().Get("/metrics").Body
			return strings.Contains(string(metrics), `seckill_events_pending{follower="webhook"} 2`)
		})
		waitUntilEqual(t, "the status for a pruned cursor", http.StatusConflict, func() int {
			return f.Admin.Get("/admin/events?cursor=1").Status
		})

		f.Restart()
		webhook.failingOrderIDs.Clear()
		assert.Equal(t, order.Order, webhook.waitForEvent(t, order.ID, "order.created").Order)
		assert.Equal(t, paid, webhook.waitForEvent(t, order.ID, "order.paid").Order)
		assert.Equal(t, api.Subscriber{Name: "webhook"}, f.waitForRetryCount(0))
	})

	f.runSequential("pruned cursor is rejected and the feed continues", func(t *testing.T, f apiFixture) {
		f.Admin.Get("/admin/events?cursor=0").RequireProblem(api.ProblemCodeConflict)
		events, nextCursor := f.readEventFeed("")
		assert.Empty(t, events)
		f.Admin.Get("/admin/events?cursor=" + nextCursor).RequireStatus(http.StatusOK)
	})

	f.runSequential("permanently rejected event does not block later events", func(t *testing.T, f apiFixture) {
		rejectedOrder := f.createOrder(sale.ID)
		webhook.waitForEvent(t, rejectedOrder.ID, "order.created")
		webhook.failingOrderIDs.Store(rejectedOrder.ID, true)
		rejectedOrder.cancelOrder()
		waitUntilEqual(t, "the last error", "webhook responded with status 422", func() string {
			return f.waitForRetryCount(1).LastError
		})

		laterOrder := f.createOrder(sale.ID)
		laterOrder.recordPayment("p-2")
		webhook.waitForEvent(t, laterOrder.ID, "order.paid")
		f.waitForRetryCount(1)

		webhook.failingOrderIDs.Clear()
		webhook.waitForEvent(t, rejectedOrder.ID, "order.cancelled")
	})
}
