package event_test

import (
	"context"
	"encoding/base64"
	"errors"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/internal/domain"
	"seckill/internal/repo/sqlstore"
	"seckill/internal/service/event"
	"seckill/internal/testenv"
)

const startTime domain.Timestamp = 4_000_000_000_000

// webhookFixture is a feed with a simulated clock, and a receiver that counts the requests for each event.
type webhookFixture struct {
	t           *testing.T
	feed        *event.Feed
	orders      *sqlstore.OrderStore
	clock       *testenv.Clock
	receiverURL string

	mutex         sync.Mutex
	requestCounts map[string]int
}

func newWebhookFixture(t *testing.T, respond http.HandlerFunc) *webhookFixture {
	t.Parallel()
	stores := sqlstore.NewStores(testenv.NewStores(t).OpenDatabase(t))
	_, err := stores.Meta.LoadOrCreateIdentity(t.Context(), false)
	require.NoError(t, err)
	f := &webhookFixture{t: t, orders: stores.Orders, clock: testenv.NewClock(startTime), requestCounts: map[string]int{}}
	f.feed = &event.Feed{Events: stores.Events, Subscribers: stores.Subscribers, Clock: f.clock}
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		f.mutex.Lock()
		f.requestCounts[request.Header.Get("Webhook-Id")]++
		f.mutex.Unlock()
		respond(w, request)
	}))
	t.Cleanup(receiver.Close)
	f.receiverURL = receiver.URL
	return f
}

// newSubscriber returns the subscriber of another node.
func (f *webhookFixture) newSubscriber() *event.Subscriber {
	webhook, err := event.NewWebhook(f.receiverURL, "whsec_"+base64.StdEncoding.EncodeToString(make([]byte, 24)), f.clock)
	require.NoError(f.t, err)
	encodeEvent := func(domain.Event) ([]byte, error) { return []byte("{}"), nil }
	subscriber := &event.Subscriber{Feed: f.feed, Name: "webhook", Sink: webhook, EncodeEvent: encodeEvent}
	require.NoError(f.t, subscriber.MarkActive(f.t.Context()))
	return subscriber
}

// appendEvents appends one event for each of count new orders.
func (f *webhookFixture) appendEvents(count int) {
	orders := make([]domain.Order, count)
	for i := range orders {
		orders[i] = domain.Order{
			ID: domain.NewAttemptID(startTime), SaleID: 1, BuyerID: "buyer", Quantity: 1,
			Status: domain.OrderStatusUnpaid, Revision: 1, ChangedAt: f.clock.Now(),
		}
	}
	require.NoError(f.t, f.orders.InsertOrders(f.t.Context(), orders))
	require.NoError(f.t, f.feed.Events.AppendEvents(f.t.Context(), orders, f.clock.Now()))
}

func (f *webhookFixture) countRequests() (requestCount, eventCount int) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	for _, count := range f.requestCounts {
		requestCount += count
	}
	return requestCount, len(f.requestCounts)
}

func (f *webhookFixture) requireRequestCount(expected int) {
	f.t.Helper()
	requestCount, _ := f.countRequests()
	require.Equal(f.t, expected, requestCount)
}

func (f *webhookFixture) waitForEventCount(expected int) {
	testenv.WaitUntil(f.t, "the events to be received", func() bool {
		_, eventCount := f.countRequests()
		return eventCount == expected
	})
}

// runJobs runs both jobs of subscriber at elapsed after startTime.
func (f *webhookFixture) runJobs(subscriber *event.Subscriber, elapsed time.Duration) error {
	f.clock.SetTime(startTime.Add(elapsed))
	return errors.Join(subscriber.DeliverNewEvents(f.t.Context()), subscriber.RetryDeliveries(f.t.Context()))
}

func (f *webhookFixture) getLag() domain.SubscriberLag {
	lags, err := f.feed.ListSubscriberLags(f.t.Context())
	require.NoError(f.t, err)
	return lags[0]
}

func (f *webhookFixture) requireAllDelivered() {
	f.t.Helper()
	require.Equal(f.t, domain.SubscriberLag{Subscriber: "webhook"}, f.getLag())
}

// blockFirstRequest returns a handler that responds to the first request only after release is closed.
func blockFirstRequest(release <-chan struct{}) http.HandlerFunc {
	var requestCount atomic.Int64
	return func(http.ResponseWriter, *http.Request) {
		if requestCount.Add(1) == 1 {
			<-release
		}
	}
}

// rejectWhile returns a handler that responds with status and Retry-After: 60 while isRejecting is true.
func rejectWhile(isRejecting *atomic.Bool, status int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		if isRejecting.Load() {
			w.Header().Set("Retry-After", "60")
			w.WriteHeader(status)
		}
	}
}

func TestDeliverNewEvents_SendsOnceToSlowReceiver(t *testing.T) {
	f := newWebhookFixture(t, func(http.ResponseWriter, *http.Request) { time.Sleep(4 * time.Second) })
	f.appendEvents(10)

	require.NoError(t, f.runJobs(f.newSubscriber(), 0))

	f.requireRequestCount(10)
	f.requireAllDelivered()
}

func TestDeliverNewEvents_SlowEventDelaysNoOther(t *testing.T) {
	release := make(chan struct{})
	f := newWebhookFixture(t, blockFirstRequest(release))
	subscriber := f.newSubscriber()
	f.appendEvents(1)
	var job sync.WaitGroup
	job.Go(func() { assert.NoError(t, subscriber.DeliverNewEvents(t.Context())) })
	f.waitForEventCount(1)

	f.appendEvents(600)
	f.waitForEventCount(601)
	assert.EqualValues(t, 601, f.getLag().UnreadCount, "the cursor must not pass an event that is in flight")
	close(release)
	job.Wait()

	f.requireRequestCount(601)
	f.requireAllDelivered()
}

func TestDeliverNewEvents_ShutdownStoresEventInFlightForRetry(t *testing.T) {
	release := make(chan struct{})
	defer close(release)
	f := newWebhookFixture(t, blockFirstRequest(release))
	subscriber := f.newSubscriber()
	f.appendEvents(1)
	ctx, shutDown := context.WithCancel(t.Context())
	var job sync.WaitGroup
	job.Go(func() { assert.Error(t, subscriber.DeliverNewEvents(ctx)) })
	f.waitForEventCount(1)

	shutDown()
	job.Wait()

	assert.Zero(t, f.getLag().UnreadCount)
	require.NoError(t, f.runJobs(f.newSubscriber(), time.Second))
	f.requireRequestCount(2)
	f.requireAllDelivered()
}

func TestRetryDeliveries_WaitsForRetryAfter(t *testing.T) {
	var isRejecting atomic.Bool
	isRejecting.Store(true)
	f := newWebhookFixture(t, rejectWhile(&isRejecting, http.StatusServiceUnavailable))
	subscriber := f.newSubscriber()
	f.appendEvents(1)
	require.ErrorContains(t, f.runJobs(subscriber, 0), "status 503")
	isRejecting.Store(false)

	f.appendEvents(1)
	require.NoError(t, f.runJobs(subscriber, 59*time.Second))
	f.requireRequestCount(2)

	require.NoError(t, f.runJobs(subscriber, 61*time.Second))
	f.requireRequestCount(3)
	f.requireAllDelivered()
}

func TestDeliverNewEvents_RateLimitPausesAllNodes(t *testing.T) {
	const maxConcurrentRequests = 64
	var isRejecting atomic.Bool
	isRejecting.Store(true)
	f := newWebhookFixture(t, rejectWhile(&isRejecting, http.StatusTooManyRequests))
	f.appendEvents(600)
	require.ErrorContains(t, f.runJobs(f.newSubscriber(), 0), "status 429")
	rejectedCount, _ := f.countRequests()
	assert.LessOrEqual(t, rejectedCount, maxConcurrentRequests)
	isRejecting.Store(false)

	otherNode := f.newSubscriber()
	f.appendEvents(1)
	require.NoError(t, f.runJobs(otherNode, 59*time.Second))
	f.requireRequestCount(rejectedCount)

	require.NoError(t, f.runJobs(otherNode, 61*time.Second))
	f.requireRequestCount(rejectedCount + 601)
	f.requireAllDelivered()
}
