package api_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"seckill/api"
	"seckill/internal/testenv"
)

func TestEventPruning_RetainsEventsForDisabledSubscriber(t *testing.T) {
	t.Parallel()
	webhook := startWebhookServer(t)
	stores := testenv.NewStores(t)
	shortRetention := testenv.Settings{"SECKILL_EVENT_RETENTION": "1s"}
	webhookNode := startAPIFixture(t, stores, webhook.settings)
	order := webhookNode.buyLastUnit(nil)
	webhookNode.waitForRetryCount(0)
	webhookNode.Stop()

	f := startAPIFixture(t, stores, shortRetention)
	order.staff = f.Admin
	order.recordPayment("p-1")
	// Waiting for a later order to expire makes the order.paid event older than the retention period.
	f.buyLastUnit(JSON{"payWithinSeconds": 3}).waitForExpiry()
	waitUntilEqual(t, "the status for a pruned cursor", http.StatusConflict, func() int {
		return f.Admin.Get("/admin/events?cursor=0").Status
	})
	retainedEvents, _ := f.readEventFeed("")
	assert.Equal(t, []string{"order.paid", "order.created", "order.expired"}, getEventTypes(retainedEvents))
	subscriber := decodeOK[api.SubscriberList](f.Admin.Get("/admin/followers")).Items[0]
	assert.EqualValues(t, 3, subscriber.Behind)
	assert.Greater(t, subscriber.LagSeconds, 1.0)
	f.Stop()

	webhookNode.Restart()
	assert.Equal(t, retainedEvents[0], webhook.waitForEvent(t, order.ID, "order.paid"))
}
