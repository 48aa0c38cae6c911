//go:build faultinjection

package faultinjection

import (
	"fmt"
	"iter"
	"strings"
	"time"

	"seckill/api"
	"seckill/internal/loadgen"
)

// A history is everything that the clients of one sale observed. The sale has one item and a limit of one per buyer.
type history struct {
	stock          int
	paymentTimeout time.Duration
	startedAt      time.Time
	buyerResults   []loadgen.BuyerResult
	// acknowledgedPayments is the set of order ids whose payment request succeeded.
	acknowledgedPayments map[string]bool
	// retryCounts counts the failed requests of retryUntilDefinitive, by route.
	retryCounts map[string]int
	replays     []replay
	events      []api.Event
	// lossWindows are the intervals in which an accepted attempt may have been lost with Redis before it reached RabbitMQ.
	lossWindows []interval
}

type interval struct{ start, end time.Time }

// A replay holds the responses to repeating an accepted attempt's requests after the sell-out.
type replay struct {
	attemptID        string
	resultResponse   api.Result
	purchaseResponse api.Result
	purchaseErr      error
}

type acceptedAttempt struct {
	buyerID  string
	response loadgen.Response
}

// iterateResponses yields each response with the id of the buyer who received it.
func (h history) iterateResponses() iter.Seq2[string, loadgen.Response] {
	return func(yield func(string, loadgen.Response) bool) {
		for _, result := range h.buyerResults {
			for _, response := range result.Responses {
				if !yield(result.BuyerID, response) {
					return
				}
			}
		}
	}
}

func isAcceptedPurchase(response loadgen.Response) bool {
	return response.Step == loadgen.StepPurchase && (response.Code == "queued" || response.Code == "won" || response.Code == "lost")
}

// isIndeterminate reports whether response leaves it unknown if the request took effect.
func isIndeterminate(response loadgen.Response) bool {
	return response.Code == "unavailable" || response.Code == loadgen.CodeNoReply || strings.HasPrefix(response.Code, "http_")
}

// collectAcceptedAttempts returns the accepted purchases, keyed by attempt id.
func (h history) collectAcceptedAttempts() map[string]acceptedAttempt {
	attempts := map[string]acceptedAttempt{}
	for buyerID, response := range h.iterateResponses() {
		if isAcceptedPurchase(response) {
			attempts[response.OrderID] = acceptedAttempt{buyerID: buyerID, response: response}
		}
	}
	return attempts
}

func (h history) countRetries() (retryCount int) {
	for _, count := range h.retryCounts {
		retryCount += count
	}
	return retryCount
}

// countFailedRequests counts the requests that received no response or a 5xx status.
func (h history) countFailedRequests() int {
	failedCount := h.countRetries()
	for _, response := range h.iterateResponses() {
		if isIndeterminate(response) {
			failedCount++
		}
	}
	return failedCount
}

func (h history) formatSummary(db dbSnapshot) string {
	var responseCount, droppedAttemptCount int
	for range h.iterateResponses() {
		responseCount++
	}
	for _, replay := range h.replays {
		if replay.resultResponse.Status == api.ResultStatusNone {
			droppedAttemptCount++
		}
	}
	return fmt.Sprintf("%d responses, %d failed requests; %d orders (%d paid, %d expired, %d cancelled, %d refund_due), "+
		"%d rejected attempts, %d dropped attempts; %d events",
		responseCount, h.countFailedRequests(), len(db.orders),
		db.countUnits("paid"), db.countUnits("expired"), db.countUnits("cancelled"), db.countUnits("refund_due"),
		len(db.rejectedAttempts), droppedAttemptCount, len(h.events))
}
