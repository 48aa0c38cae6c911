//go:build faultinjection

package faultinjection

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/api"
	"seckill/internal/loadgen"
	"seckill/internal/testenv"
)

// The initial buyers, the bursts and the probes together request fewer units than saleStock, so that every fault is
// injected into a sale with stock. The buyers of sellRemainingStock then request more units than remain.
const (
	saleStock              = 300
	initialBuyerCount      = 160
	initialBuyersPerSecond = 40
	burstSize              = 20
	paymentTimeout         = 3 * time.Second
	maxConcurrentPayments  = 3
	saleRunTimeout         = 5 * time.Minute
)

// A saleRun is one sale on a deployment, with the history of all responses to its clients.
type saleRun struct {
	*deployment
	sale            api.ManagedSale
	ctx             context.Context
	client          *loadgen.Client
	backgroundTasks sync.WaitGroup

	mu           sync.Mutex // guards unusedBuyers, usedBuyers and history
	unusedBuyers []loadgen.Buyer
	usedBuyers   []loadgen.Buyer
	history      history

	winnerCount      atomic.Int64
	paymentSemaphore chan struct{}
	// recoveryTimes are the delays from the end of each fault until the service recovered.
	recoveryTimes []time.Duration
}

// runSale creates a sale, calls injectFault while buyers are arriving, sells the remaining stock, and verifies every
// guarantee.
func (d *deployment) runSale(injectFault func(s *saleRun)) *saleRun {
	s := d.createSaleRun(saleStock, paymentTimeout)

	buyers := s.allocateBuyers(initialBuyerCount)
	// Every tenth buyer runs twice concurrently, as from two browser tabs.
	for i := len(buyers) - 1; i >= 0; i -= 10 {
		buyers = slices.Insert(buyers, i, buyers[i])
	}
	s.startScenario(loadgen.Scenario{Buyers: buyers, Rate: initialBuyersPerSecond, OnFinal: s.simulatePaymentMix})
	s.waitForWinnerCount(initialBuyersPerSecond)

	injectFault(s)
	s.sellRemainingStock()
	s.replayAttempts()
	s.verifyGuarantees()
	return s
}

// createSaleRun opens a sale of stock units, whose orders expire after timeout.
func (d *deployment) createSaleRun(stock int, timeout time.Duration) *saleRun {
	spec := loadgen.SaleSpec{Name: d.t.Name(), Stock: stock, PaymentTimeout: timeout}
	sale, err := newLoadClient(d.t, d.baseURLs...).CreateSale(d.t.Context(), spec)
	require.NoError(d.t, err)
	return d.newSaleRun(sale)
}

// newSaleRun starts an empty history for an open sale.
func (d *deployment) newSaleRun(sale api.ManagedSale) *saleRun {
	ctx, cancel := context.WithTimeout(context.Background(), saleRunTimeout)
	s := &saleRun{
		deployment: d, sale: sale, ctx: ctx, client: newLoadClient(d.t, d.baseURLs...),
		paymentSemaphore: make(chan struct{}, maxConcurrentPayments),
	}
	d.t.Cleanup(func() {
		cancel()
		s.backgroundTasks.Wait()
	})
	stock := int(sale.Stock[0].Total)
	buyers, err := s.client.CreateBuyers(ctx, "buyer-", 3*stock)
	require.NoError(d.t, err)
	s.unusedBuyers = buyers
	s.history = history{
		stock: stock, paymentTimeout: time.Duration(sale.PayWithinSeconds) * time.Second, startedAt: time.Now(),
		acknowledgedPayments: map[string]bool{}, retryCounts: map[string]int{},
	}
	for _, node := range d.apiNodes {
		waitForStatus(d.t, node.Client, "/sales/"+sale.ID, http.StatusOK)
	}
	return s
}

func newLoadClient(t *testing.T, baseURLs ...string) *loadgen.Client {
	client := loadgen.NewClient(testenv.AdminKey, baseURLs...)
	t.Cleanup(client.Close)
	return client
}

// allocateBuyers returns count buyers who have sent no request to the sale.
func (s *saleRun) allocateBuyers(count int) []loadgen.Buyer {
	s.mu.Lock()
	defer s.mu.Unlock()
	require.GreaterOrEqual(s.t, len(s.unusedBuyers), count, "unused buyer count")
	buyers := slices.Clone(s.unusedBuyers[:count])
	s.unusedBuyers = s.unusedBuyers[count:]
	s.usedBuyers = append(s.usedBuyers, buyers...)
	return buyers
}

// startScenario calls runScenario in the background.
func (s *saleRun) startScenario(scenario loadgen.Scenario) {
	s.backgroundTasks.Go(func() { s.runScenario(s.client, scenario) })
}

// runScenario runs scenario on the sale, and appends the buyers' results to the history.
func (s *saleRun) runScenario(client *loadgen.Client, scenario loadgen.Scenario) []loadgen.BuyerResult {
	scenario.Sale = s.sale
	scenario.RecordResponses = true
	scenario.RetryWhilePending = true
	report, err := client.RunScenario(s.ctx, scenario)
	if !errors.Is(err, context.Canceled) {
		assert.NoError(s.t, err)
	}
	if report == nil {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.history.buyerResults = append(s.history.buyerResults, report.Results...)
	return report.Results
}

func (s *saleRun) waitForWinnerCount(minCount int64) {
	waitForCount(s.t, "winners", minCount, s.winnerCount.Load)
}

// simulatePaymentMix handles a buyer's final result. Of every ten winners, one cancels, two let the order expire, one
// pays at the deadline, and six pay immediately.
func (s *saleRun) simulatePaymentMix(buyer loadgen.Buyer, result loadgen.BuyerResult) {
	if result.Status != loadgen.StatusWon {
		return
	}
	winnerNumber := s.winnerCount.Add(1)
	switch winnerNumber % 10 {
	case 0:
		s.backgroundTasks.Go(func() { s.cancelOrder(buyer, result.OrderID) })
	case 1, 2: // the order expires
	case 3:
		s.backgroundTasks.Go(func() {
			time.Sleep(paymentTimeout)
			s.payIfWon(buyer, result)
		})
	default:
		s.payIfWon(buyer, result)
	}
}

// cancelOrder accepts a conflict, because the order may have expired or a retried request may have cancelled it.
func (s *saleRun) cancelOrder(buyer loadgen.Buyer, orderID string) {
	err := s.retryUntilDefinitive(buyer.Token, http.MethodPost, "/orders/"+orderID+"/cancel", nil, nil)
	apiErr, isAPIError := errors.AsType[*loadgen.APIError](err)
	if !isAPIError || apiErr.Code != api.ProblemCodeConflict {
		assert.NoError(s.t, err, "cancel order %s", orderID)
	}
}

// payIfWon reports a winner's payment in the background, and retries as a payment provider does.
func (s *saleRun) payIfWon(_ loadgen.Buyer, result loadgen.BuyerResult) {
	if result.Status != loadgen.StatusWon {
		return
	}
	s.backgroundTasks.Go(func() {
		s.paymentSemaphore <- struct{}{}
		defer func() { <-s.paymentSemaphore }()
		s.payOrder(result.OrderID)
	})
}

// payOrder records the order's payment, and adds its acknowledgement to the history.
func (s *saleRun) payOrder(orderID string) {
	payment := api.PaymentInput{Reference: "pay-" + orderID, Amount: loadgen.Price, Currency: loadgen.Currency}
	err := s.retryUntilDefinitive(testenv.AdminKey, http.MethodPost, formatPaymentRoute(orderID), payment, nil)
	assert.NoError(s.t, err, "pay for order %s", orderID)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.history.acknowledgedPayments[orderID] = true
}

func formatPaymentRoute(orderID string) string { return "/admin/orders/" + orderID + "/payments" }

// retryUntilDefinitive repeats a request while its error is transient. It returns nil if s.ctx ends first.
func (s *saleRun) retryUntilDefinitive(token, method, route string, input, output any) error {
	for s.ctx.Err() == nil {
		err := s.client.Call(s.ctx, token, method, route, input, output)
		if err == nil || !isTransientError(err) {
			return err
		}
		s.mu.Lock()
		s.history.retryCounts[route]++
		s.mu.Unlock()
		time.Sleep(200 * time.Millisecond)
	}
	return nil
}

// isTransientError reports whether err is a transport error, a 503 or a 429.
func isTransientError(err error) bool {
	apiErr, isAPIError := errors.AsType[*loadgen.APIError](err)
	return !isAPIError || apiErr.Status == http.StatusServiceUnavailable || apiErr.Status == http.StatusTooManyRequests
}

// sellRemainingStock runs buyers, some for the second time, until one has the final status sold_out. One batch may not
// suffice: on a busy machine payments miss their deadline, and each such buyer releases the unit again.
func (s *saleRun) sellRemainingStock() {
	isSoldOut := func(result loadgen.BuyerResult) bool { return result.Status == loadgen.StatusSoldOut }
	repeatBuyers := s.usedBuyers[:initialBuyerCount/4]
	buyers := slices.Concat(repeatBuyers, s.allocateBuyers(saleStock-initialBuyerCount/8))
	for {
		s.startScenario(loadgen.Scenario{Buyers: buyers, OnFinal: s.payIfWon})
		s.backgroundTasks.Wait()
		require.NoError(s.t, s.ctx.Err())
		if slices.ContainsFunc(s.history.buyerResults, isSoldOut) {
			return
		}
		buyers = s.allocateBuyers(burstSize)
	}
}

// replayAttempts requests the result of every accepted attempt, and repeats its purchase with a different body.
func (s *saleRun) replayAttempts() {
	accessTokens := map[string]string{}
	for _, buyer := range s.usedBuyers {
		accessTokens[buyer.ID] = buyer.Token
	}
	saleRoute := "/sales/" + s.sale.ID
	for attemptID, attempt := range s.history.collectAcceptedAttempts() {
		replay := replay{attemptID: attemptID}
		accessToken := accessTokens[attempt.buyerID]
		resultRoute := saleRoute + "/result?wait=10&orderId=" + attemptID
		assert.NoError(s.t, s.retryUntilDefinitive(accessToken, http.MethodGet, resultRoute, nil, &replay.resultResponse))
		purchaseRoute := saleRoute + "/seckill/" + attempt.response.PurchaseToken
		purchase := api.PurchaseInput{Quantity: 7}
		replay.purchaseErr = s.retryUntilDefinitive(accessToken, http.MethodPost, purchaseRoute, purchase, &replay.purchaseResponse)
		s.history.replays = append(s.history.replays, replay)
	}
}

func (s *saleRun) verifyGuarantees() {
	const maxReportedViolations = 10
	snapshot := readDBSnapshot(s.t, s.getDB(), s.sale.ID)
	s.history.events, _ = s.readEventFeed()
	testenv.WaitForSuccess(s.t, "webhook delivery of every event", func() error {
		for _, event := range s.history.events {
			if _, isDelivered := s.deliveredEventIDs.Load(event.ID); !isDelivered {
				return fmt.Errorf("event %s has not been delivered", event.ID)
			}
		}
		return nil
	})
	violations := findViolations(s.history, snapshot)
	summary := s.history.formatSummary(snapshot)
	require.Empty(s.t, violations[:min(len(violations), maxReportedViolations)], "%d violations; %s", len(violations), summary)
	s.apiNodes[0].RequireCleanAudit(s.sale.ID)
	s.t.Logf("RESULT recovered in %v; %s", s.recoveryTimes, summary)
}
