//go:build upgrade

package upgrade

import (
	"encoding/base64"
	"encoding/json/v2"
	"maps"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"

	"seckill/internal/testenv"
)

// failingEventType is the type of the events that webhookReceiver rejects until acceptAllEvents is called.
const failingEventType = "order.shipped"

// webhookReceiver is the webhook endpoint of both binaries.
type webhookReceiver struct {
	settings testenv.Settings

	mutex      sync.Mutex
	acceptsAll bool
	// acceptedCounts is the number of successful deliveries by event id.
	acceptedCounts map[string]int
}

func startWebhookReceiver(t *testing.T) *webhookReceiver {
	receiver := &webhookReceiver{acceptedCounts: map[string]int{}}
	server := httptest.NewServer(http.HandlerFunc(func(writer http.ResponseWriter, request *http.Request) {
		var event struct {
			ID   string `json:"id"`
			Type string `json:"type"`
		}
		assert.NoError(t, json.UnmarshalRead(request.Body, &event))
		writer.WriteHeader(receiver.receiveEvent(event.ID, event.Type))
	}))
	t.Cleanup(server.Close)
	receiver.settings = testenv.Settings{
		"SECKILL_WEBHOOK_URL":    server.URL,
		"SECKILL_WEBHOOK_SECRET": "whsec_" + base64.StdEncoding.EncodeToString([]byte(testenv.JWTSecret)),
	}
	return receiver
}

// receiveEvent returns the HTTP status for one delivery.
func (r *webhookReceiver) receiveEvent(id, eventType string) int {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if eventType == failingEventType && !r.acceptsAll {
		return http.StatusInternalServerError
	}
	r.acceptedCounts[id]++
	return http.StatusNoContent
}

func (r *webhookReceiver) acceptAllEvents() {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.acceptsAll = true
}

func (r *webhookReceiver) getAcceptedCounts() map[string]int {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return maps.Clone(r.acceptedCounts)
}
