package api_test

import (
	"crypto/rand"
	"encoding/base64"
	"encoding/json/v2"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/api"
	"seckill/internal/testenv"
)

// An eventRecorder stores delivered events. It is safe for concurrent use.
type eventRecorder struct {
	mu     sync.Mutex
	events []api.Event
}

func (r *eventRecorder) recordEvent(event api.Event) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.events = append(r.events, event)
}

func (r *eventRecorder) findEvent(orderID, eventType string) (api.Event, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	i := slices.IndexFunc(r.events, func(event api.Event) bool {
		return event.Order.ID == orderID && string(event.Type) == eventType
	})
	if i < 0 {
		return api.Event{}, false
	}
	return r.events[i], true
}

func (r *eventRecorder) waitForEvent(t *testing.T, orderID, eventType string) (event api.Event) {
	t.Helper()
	waitUntilEqual(t, eventType, true, func() (found bool) {
		event, found = r.findEvent(orderID, eventType)
		return found
	})
	return event
}

// A webhookServer simulates an external webhook endpoint. It fails the test on a request whose signature does not
// conform to Standard Webhooks.
type webhookServer struct {
	eventRecorder
	settings        testenv.Settings
	failingOrderIDs sync.Map // events of these orders get a 422; the key allOrders aborts every request
}

const allOrders = "*"

func startWebhookServer(t *testing.T) *webhookServer {
	secret := "whsec_" + base64.StdEncoding.EncodeToString([]byte(rand.Text()))
	verifier, err := standardwebhooks.NewWebhook(secret)
	require.NoError(t, err)
	r := new(webhookServer)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, err := io.ReadAll(request.Body)
		if err != nil {
			panic(http.ErrAbortHandler)
		}
		var event api.Event
		assert.NoError(t, verifier.Verify(body, request.Header))
		assert.NoError(t, json.Unmarshal(body, &event))
		assert.Equal(t, event.ID, request.Header.Get("Webhook-Id"))
		if _, isDown := r.failingOrderIDs.Load(allOrders); isDown {
			panic(http.ErrAbortHandler)
		}
		if _, isRejected := r.failingOrderIDs.Load(event.Order.ID); isRejected {
			w.WriteHeader(http.StatusUnprocessableEntity)
			return
		}
		r.recordEvent(event)
	}))
	t.Cleanup(server.Close)
	r.settings = testenv.Settings{"SECKILL_WEBHOOK_URL": server.URL, "SECKILL_WEBHOOK_SECRET": secret}
	return r
}

// waitForRetryCount waits until the node's only subscriber has attempted every event and retryCount events await a
// retry.
func (f apiFixture) waitForRetryCount(retryCount int64) (subscriber api.Subscriber) {
	f.t.Helper()
	waitUntilEqual(f.t, "the subscriber's [behind, retrying] counts", [2]int64{0, retryCount}, func() [2]int64 {
		subscribers := decodeOK[api.SubscriberList](f.Admin.Get("/admin/followers")).Items
		require.Len(f.t, subscribers, 1)
		subscriber = subscribers[0]
		return [2]int64{subscriber.Behind, subscriber.Retrying}
	})
	return subscriber
}
