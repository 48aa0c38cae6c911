//go:build faultinjection

package faultinjection

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/api"
	"seckill/internal/loadgen"
	"seckill/internal/testenv"
)

const (
	// maxRecoveryTime bounds the delay from the end of a fault until the service has recovered.
	maxRecoveryTime = 10 * time.Second
	// maxUnavailableLatency bounds the latency of a 503 response while a store is down.
	maxUnavailableLatency = 5 * time.Second
	// outboxRecoveryAge is the age at which a worker reads an attempt directly from the outbox. An attempt that is
	// decided sooner was delivered by RabbitMQ.
	outboxRecoveryAge = 2 * time.Second
)

// createBacklog starts burstSize buyers, and waits until that many attempts are queued. The order writer must be
// blocked or stopped.
func (s *saleRun) createBacklog() {
	s.startScenario(loadgen.Scenario{Buyers: s.allocateBuyers(burstSize), OnFinal: s.simulatePaymentMix})
	testenv.WaitForSuccess(s.t, "queued attempts", func() error {
		sale, err := s.client.GetSale(s.ctx, s.sale.ID)
		return errors.Join(err, checkMinCount(sale.Backlog, burstSize))
	})
}

// injectDuringWrite calls injectFault while attempts are queued and the order writer is inside a transaction. It
// blocks the writer by holding the lock on the sale's row.
func (s *saleRun) injectDuringWrite(injectFault func()) {
	tx, err := s.getDB().Begin()
	require.NoError(s.t, err)
	// The rollback fails if the fault closed the connection.
	defer func() { _ = tx.Rollback() }()
	_, err = tx.Exec("UPDATE sales SET version = version WHERE id = ?", s.sale.ID)
	require.NoError(s.t, err)
	s.createBacklog()
	injectFault()
}

// injectRedisDataLoss is injectDuringWrite for a fault that loses Redis data. The backlog has one second to reach
// RabbitMQ and precedes the loss window, so the checker requires a decision for each of its attempts.
func (s *saleRun) injectRedisDataLoss(injectFault func()) {
	s.injectDuringWrite(func() {
		windowStart := time.Now()
		time.Sleep(time.Second)
		injectFault()
		s.allowAttemptLoss(windowStart, time.Now())
	})
}

// allowAttemptLoss makes the checker accept undecided attempts that were accepted between start and end.
func (s *saleRun) allowAttemptLoss(start, end time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.history.lossWindows = append(s.history.lossWindows, interval{start: start, end: end})
}

// requirePurchase has a new buyer win through baseURL, and returns the time from the last purchase request to `won`.
func (s *saleRun) requirePurchase(baseURL string) time.Duration {
	results := s.runScenario(newLoadClient(s.t, baseURL), loadgen.Scenario{Buyers: s.allocateBuyers(1), OnFinal: s.payIfWon})
	require.Len(s.t, results, 1)
	require.Equal(s.t, loadgen.StatusWon, results[0].Status, results[0].Error)
	responses := results[0].Responses
	wonAt := responses[len(responses)-1].At
	for _, response := range slices.Backward(responses) {
		if response.Step == loadgen.StepPurchase {
			return wonAt.Sub(response.Sent)
		}
	}
	return 0
}

// requireRecovery is called when a fault ends. The service has recovered when every node is ready and a new buyer has
// won through each base URL. That is possible without RabbitMQ, so it then requires purchases to use RabbitMQ again.
func (s *saleRun) requireRecovery() {
	faultEndedAt := time.Now()
	for _, node := range s.listNodes() {
		node.WaitUntilReady()
	}
	var probes []func()
	for _, baseURL := range s.baseURLs {
		probes = append(probes, func() { s.requirePurchase(baseURL) })
	}
	testenv.RunConcurrently(s.t, probes...)
	recoveryTime := time.Since(faultEndedAt).Round(100 * time.Millisecond)
	s.recoveryTimes = append(s.recoveryTimes, recoveryTime)

	for _, baseURL := range s.baseURLs {
		testenv.WaitForSuccess(s.t, "a purchase delivered by RabbitMQ", func() error {
			latency := s.requirePurchase(baseURL)
			if latency >= outboxRecoveryAge {
				return fmt.Errorf("purchase latency is %v, expected less than %v", latency, outboxRecoveryAge)
			}
			return nil
		})
	}
	// The race detector slows the binary too much for a time bound.
	if !testenv.RaceEnabled {
		assert.LessOrEqual(s.t, recoveryTime, maxRecoveryTime, "recovery time")
	}
}

// requireDegradedService checks that, while a store is down, each API node is not ready but still serves the catalog.
func (s *saleRun) requireDegradedService() {
	for _, node := range s.apiNodes {
		waitForStatus(s.t, node.WithoutBasePath(), "/readyz", http.StatusServiceUnavailable)
		node.WithoutBasePath().Get("/healthz").RequireStatus(http.StatusOK)
		node.Get("/time").RequireStatus(http.StatusOK)
		saleResponse := node.Get("/sales/" + s.sale.ID).RequireStatus(http.StatusOK)
		assert.Equal(s.t, s.sale.ID, testenv.DecodeJSON[api.Sale](saleResponse).ID)
	}
}

// requireUnavailable checks that each API node responds to route with 503 and Retry-After within maxUnavailableLatency.
func (s *saleRun) requireUnavailable(method, route string) {
	for _, node := range s.apiNodes {
		sentAt := time.Now()
		buyer := s.allocateBuyers(1)[0]
		response := node.WithToken(buyer.Token).Do(method, route, nil)
		response.RequireProblem(api.ProblemCodeUnavailable)
		assert.NotEmpty(s.t, response.Header.Get("Retry-After"))
		assert.Less(s.t, time.Since(sentAt), maxUnavailableLatency, "%s", response)
	}
}

func (s *saleRun) requirePurchaseTokensUnavailable() {
	s.requireUnavailable(http.MethodPost, "/sales/"+s.sale.ID+"/path")
}
