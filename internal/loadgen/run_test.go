package loadgen_test

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/api"
	"seckill/internal/loadgen"
)

// exchange is an expected request and its response. A zero status aborts the connection.
type exchange struct {
	request string
	status  int
	body    string
}

// newScriptedClient returns a client of a server that expects exactly the requests in script, in order.
func newScriptedClient(t *testing.T, script []exchange) *loadgen.Client {
	var requestCount atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		index := int(requestCount.Add(1)) - 1
		if !assert.Less(t, index, len(script), "more requests than the script has") {
			w.WriteHeader(http.StatusBadRequest)
			return
		}
		body, _ := io.ReadAll(r.Body)
		route := strings.TrimPrefix(r.URL.RequestURI(), "/api/v1/sales/1")
		route = strings.TrimPrefix(route, "/api/v1")
		assert.Equal(t, script[index].request, strings.TrimSpace(r.Method+" "+route+" "+string(body)))
		if script[index].status == 0 {
			panic(http.ErrAbortHandler)
		}
		w.WriteHeader(script[index].status)
		_, _ = io.WriteString(w, script[index].body)
	}))
	t.Cleanup(func() {
		server.Close()
		assert.EqualValues(t, len(script), requestCount.Load())
	})
	return loadgen.NewClient("", server.URL)
}

func TestRunScenario_PurchaseFlow(t *testing.T) {
	var (
		openSale    = api.ManagedSale{ID: "1"}
		queueSale   = api.ManagedSale{ID: "1", Admission: api.AdmissionQueue}
		tokenIssued = exchange{"POST /path", 200, `{"path":"p"}`}
		accepted    = exchange{"POST /seckill/p", 202, `{"status":"queued","orderId":"o"}`}
		won         = exchange{"GET /result?wait=2&orderId=o", 200, `{"status":"won","orderId":"o"}`}
		soldOut     = exchange{"POST /path", 409, `{"code":"sold_out","mayReturn":true}`}
		aborted     = exchange{request: "POST /seckill/p"}
		joined      = exchange{"POST /queue", 200, `{"state":"waiting","pollAfterMs":1}`}
	)
	solveCaptcha := func(context.Context, string, string) (string, error) { return "85", nil }
	for name, test := range map[string]struct {
		scenario loadgen.Scenario
		script   []exchange
		expected loadgen.FinalStatus
	}{
		"RetriesSameTokenAfterTransportErrorOr503": {loadgen.Scenario{Sale: openSale}, []exchange{
			tokenIssued, aborted, {"POST /seckill/p", 503, `{"code":"unavailable"}`}, accepted, won,
		}, loadgen.StatusWon},
		"FindsWinAfterLostResponse": {loadgen.Scenario{Sale: openSale}, []exchange{
			tokenIssued, aborted, {"POST /seckill/p", 403, `{"code":"path_invalid"}`}, soldOut,
			{"GET /result?wait=2", 200, won.body},
		}, loadgen.StatusWon},
		"RetriesProvisionalNone": {loadgen.Scenario{Sale: openSale}, []exchange{
			tokenIssued, accepted, {won.request, 200, `{"status":"none"}`}, won,
		}, loadgen.StatusWon},
		"StopsAtSoldOut": {loadgen.Scenario{Sale: openSale}, []exchange{soldOut}, loadgen.StatusSoldOut},
		"RetriesOnlyWhileUnitsArePending": {loadgen.Scenario{Sale: openSale, RetryWhilePending: true}, []exchange{
			soldOut, {"POST /path", 409, `{"code":"sold_out","mayReturn":false}`},
		}, loadgen.StatusSoldOut},
		"ReplacesExpiredCaptcha": {
			loadgen.Scenario{Sale: api.ManagedSale{ID: "1", Captcha: true}, SolveCaptcha: solveCaptcha}, []exchange{
				{"POST /captcha", 200, `{}`}, {`POST /path {"captcha":"85"}`, 403, `{"code":"captcha_expired"}`},
				{"POST /captcha", 200, `{}`}, {`POST /path {"captcha":"85"}`, 200, tokenIssued.body}, accepted, won,
			}, loadgen.StatusWon},
		"RejoinsAfterLostQueueEntry": {loadgen.Scenario{Sale: queueSale}, []exchange{
			joined, {"GET /queue", 404, `{"code":"not_found"}`}, joined, {"GET /queue", 200, `{"state":"admitted"}`},
			tokenIssued, accepted, won,
		}, loadgen.StatusWon},
		"PollsOnlyProgressUntilCheckAtRank": {loadgen.Scenario{Sale: queueSale}, []exchange{
			{"POST /queue", 200, `{"state":"waiting","checkAtRank":7}`},
			{"GET /queue/progress", 200, `{"status":"open","admittedRank":6}`},
			{"GET /queue/progress", 200, `{"status":"open","admittedRank":7}`},
			{"GET /queue", 200, `{"state":"waiting","checkAtRank":7}`}, {"GET /queue", 200, `{"state":"admitted"}`},
			tokenIssued, accepted, won,
		}, loadgen.StatusWon},
		"AbandonsAfterJoining": {loadgen.Scenario{Sale: queueSale, AbandonFraction: 1}, []exchange{joined}, loadgen.StatusAbandoned},
		"FailsOnNonRetryableError": {loadgen.Scenario{Sale: openSale}, []exchange{
			{"POST /path", 401, `{"code":"unauthorized"}`},
		}, loadgen.StatusFailed},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			test.scenario.Buyers = []loadgen.Buyer{{ID: "shop:a", Token: "t"}}
			test.scenario.RecordResponses = true

			report, err := newScriptedClient(t, test.script).RunScenario(ctx, test.scenario)

			require.NoError(t, err)
			assert.Equal(t, map[loadgen.FinalStatus]int{test.expected: 1}, report.StatusCounts)
			assert.Len(t, report.Results[0].Responses, len(test.script))
		})
	}
}

func TestRunScenario_Journey(t *testing.T) {
	var (
		tokenIssued = exchange{"POST /path", 200, `{"path":"p"}`}
		won         = exchange{"POST /seckill/p?wait=2", 202, `{"status":"won","orderId":"o"}`}
		orderRead   = exchange{"GET /orders/o", 200, `{}`}
		addressSet  = exchange{
			`PUT /orders/o/address {"phone":"+8613800000003","recipient":"Front desk","street":"1 Example Road"}`, 200, `{}`,
		}
		paid = exchange{`POST /admin/orders/o/payments {"amount":9900,"currency":"CNY","reference":"load-o"}`, 200, `{}`}
	)
	for name, test := range map[string]struct {
		script            []exchange
		expected          loadgen.FinalStatus
		expectedPaidCount int
	}{
		"PaysInFiveRequests": {[]exchange{tokenIssued, won, orderRead, addressSet, paid}, loadgen.StatusWon, 1},
		"PollsResultAfterWaitTimeout": {[]exchange{
			tokenIssued, {won.request, 202, `{"status":"queued","orderId":"o"}`},
			{"GET /result?wait=2&orderId=o", 200, won.body}, orderRead, addressSet, paid,
		}, loadgen.StatusWon, 1},
		"RetriesPaymentWithSameReference": {[]exchange{
			tokenIssued, won, orderRead, addressSet, {paid.request, 503, `{"code":"unavailable"}`}, paid,
		}, loadgen.StatusWon, 1},
		"StopsAtLostPurchase": {[]exchange{
			tokenIssued, {won.request, 202, `{"status":"lost","reason":"sold_out"}`},
		}, loadgen.StatusSoldOut, 0},
		"FailsOnRejectedPayment": {[]exchange{
			tokenIssued, won, orderRead, addressSet, {paid.request, 409, `{"code":"conflict"}`},
		}, loadgen.StatusFailed, 0},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			scenario := loadgen.Scenario{Sale: api.ManagedSale{ID: "1"}, Buyers: make([]loadgen.Buyer, 1), Journey: true}

			report, err := newScriptedClient(t, test.script).RunScenario(ctx, scenario)

			require.NoError(t, err)
			assert.Equal(t, map[loadgen.FinalStatus]int{test.expected: 1}, report.StatusCounts)
			assert.Equal(t, test.expectedPaidCount, report.PaidOrders)
		})
	}
}

func TestRunScenario_WaitingBuyerOccupiesNoWorker(t *testing.T) {
	client := newScriptedClient(t, []exchange{
		{"POST /queue", 200, `{"state":"waiting","pollAfterMs":3600000}`},
		{"POST /queue", 200, `{"state":"closed","reason":"ended"}`},
	})
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()

	report, err := client.RunScenario(ctx, loadgen.Scenario{
		Sale: api.ManagedSale{ID: "1", Admission: api.AdmissionQueue}, Buyers: make([]loadgen.Buyer, 2), Concurrency: 1,
		OnFinal: func(loadgen.Buyer, loadgen.BuyerResult) { cancel() },
	})

	require.ErrorIs(t, err, context.Canceled)
	assert.Equal(t, map[loadgen.FinalStatus]int{loadgen.StatusUnfinished: 1, loadgen.StatusEnded: 1}, report.StatusCounts)
}
