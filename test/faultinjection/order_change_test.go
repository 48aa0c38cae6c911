//go:build faultinjection

package faultinjection

import (
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/internal/loadgen"
	"seckill/internal/testenv"
	"seckill/internal/testenv/faultproxy"
)

// ordersPerRound is the number of orders that are changed concurrently.
const ordersPerRound = 60

func runInBothModes(t *testing.T, test func(t *testing.T, d *deployment)) {
	t.Run("MySQL", func(t *testing.T) { test(t, startDeployment(t, testenv.NewServiceStores(t), nil)) })
	t.Run("embedded", func(t *testing.T) { test(t, startEmbeddedDeployment(t)) })
}

func TestOrderChanges_RecoverFromKillInMidBatch(t *testing.T) {
	runInBothModes(t, func(t *testing.T, d *deployment) {
		s := d.createSaleRun(saleStock, longPaymentTimeout)
		// A round has 120 changes. When one batch is acknowledged, the next is already executing.
		for _, acknowledgedCount := range []int{1, 5, 20, 40} {
			orders := s.createOrders(ordersPerRound)
			acknowledgements := s.startChanges(orders)
			for range acknowledgedCount {
				<-acknowledgements
			}
			s.apiNodes[0].Kill()
			s.apiNodes[0].Restart()
			s.verifyChanges(orders)
		}
		require.Positive(t, s.history.countRetries(), "changes that a kill interrupted")
		s.sellOutAndVerify()
	})
}

func TestOrderChanges_RecoverFromLostCommitReply(t *testing.T) {
	stores := testenv.NewServiceStores(t)
	dropper := faultproxy.NewCommitReplyDropper(t, stores.MySQL)
	d := startDeployment(t, stores, testenv.Settings{"SECKILL_MYSQL_DSN": dropper.Address})
	s := d.createSaleRun(saleStock, longPaymentTimeout)
	for range 4 {
		orders := s.createOrders(ordersPerRound)
		dropper.Enabled.Store(true)
		s.startChanges(orders)
		s.verifyChanges(orders)
		dropper.Enabled.Store(false)
	}
	droppedCount := int(dropper.CountDroppedReplies())
	require.Positive(t, droppedCount, "dropped COMMIT replies")
	require.Greater(t, s.history.countRetries(), droppedCount, "a dropped reply must fail a batch of several changes")
	t.Logf("RESULT %d COMMIT replies dropped", droppedCount)
	s.sellOutAndVerify()
}

func TestOrderChanges_PaymentsRaceExpiry(t *testing.T) {
	const (
		payerCount = 240
		// Payments are sent from 2 s before their deadline to 4 s after it.
		firstOffset = -2 * time.Second
		offsetStep  = 100 * time.Millisecond
		offsetCount = 60
	)
	runInBothModes(t, func(t *testing.T, d *deployment) {
		s := d.createSaleRun(saleStock, paymentTimeout)
		payAroundDeadline := func(_ loadgen.Buyer, result loadgen.BuyerResult) {
			offset := firstOffset + time.Duration(s.winnerCount.Add(1)%offsetCount)*offsetStep
			s.backgroundTasks.Go(func() {
				time.Sleep(paymentTimeout + offset)
				s.payOrder(result.OrderID)
			})
		}
		payers := s.runScenario(s.client, loadgen.Scenario{Buyers: s.allocateBuyers(payerCount), OnFinal: payAroundDeadline})
		// Other buyers compete with the late payments for the expired units.
		s.sellOutAndVerify()

		orders := readDBSnapshot(t, s.getDB(), s.sale.ID).orders
		var onTimeCount, reinstatedCount, refundDueCount int
		for _, payer := range payers {
			switch order := orders[payer.OrderID]; {
			case order.status == "refund_due":
				refundDueCount++
			case order.revision == 2:
				onTimeCount++
			default:
				reinstatedCount++
			}
		}
		t.Logf("RESULT %d paid before expiry, %d reinstated, %d refund_due", onTimeCount, reinstatedCount, refundDueCount)
		assert.Positive(t, onTimeCount, "payments that preceded the expiry")
		assert.Positive(t, reinstatedCount+refundDueCount, "payments that followed the expiry")
	})
}

func TestOrderChanges_PaymentsAndPurchasesDoNotStarve(t *testing.T) {
	const (
		requestCount = 1500
		// minProgressCount is how many requests of one kind must have completed when the other kind has finished.
		minProgressCount = requestCount / 20
		maxStall         = 2 * time.Second
	)
	runInBothModes(t, func(t *testing.T, d *deployment) {
		s := d.createSaleRun(2*requestCount, longPaymentTimeout)
		earlierOrders := s.createOrders(requestCount)

		startedAt := time.Now()
		var purchaseTimes, paymentTimes []time.Time
		var results []loadgen.BuyerResult
		testenv.RunConcurrently(t,
			func() { paymentTimes = s.payOrdersConcurrently(earlierOrders) },
			func() { results = s.runScenario(s.client, loadgen.Scenario{Buyers: s.allocateBuyers(requestCount)}) },
		)
		var laterOrders []wonOrder
		for _, result := range results {
			require.Equal(t, loadgen.StatusWon, result.Status, result.Error)
			purchaseTimes = append(purchaseTimes, result.Responses[len(result.Responses)-1].At)
			laterOrders = append(laterOrders, wonOrder{id: result.OrderID})
		}
		slices.SortFunc(purchaseTimes, time.Time.Compare)

		overlapEnd := slices.MinFunc([]time.Time{purchaseTimes[requestCount-1], paymentTimes[requestCount-1]}, time.Time.Compare)
		for kind, times := range map[string][]time.Time{"purchases": purchaseTimes, "payments": paymentTimes} {
			progressCount := countBefore(times, overlapEnd)
			stall := findLongestGap(startedAt, times)
			t.Logf("RESULT %s: %d completed in the first %v, longest stall %v", kind, progressCount, overlapEnd.Sub(startedAt), stall)
			assert.GreaterOrEqual(t, progressCount, minProgressCount, kind)
			assert.Less(t, stall, maxStall, kind)
		}
		assert.Zero(t, s.history.countFailedRequests(), "failed requests")

		s.payOrdersConcurrently(laterOrders)
		s.verifyPayments()
		s.verifyGuarantees()
	})
}

// payOrdersConcurrently keeps as many payments in flight as a scenario keeps requests, and returns the times of their
// acknowledgements in ascending order.
func (s *saleRun) payOrdersConcurrently(orders []wonOrder) []time.Time {
	const concurrency = 64
	acknowledgedTimes := make([]time.Time, len(orders))
	var group sync.WaitGroup
	for firstIndex := range concurrency {
		group.Go(func() {
			for index := firstIndex; index < len(orders); index += concurrency {
				s.payOrder(orders[index].id)
				acknowledgedTimes[index] = time.Now()
			}
		})
	}
	group.Wait()
	slices.SortFunc(acknowledgedTimes, time.Time.Compare)
	return acknowledgedTimes
}

// findLongestGap returns the longest interval between consecutive values of start and sortedTimes.
func findLongestGap(start time.Time, sortedTimes []time.Time) (longestGap time.Duration) {
	previous := start
	for _, current := range sortedTimes {
		longestGap = max(longestGap, current.Sub(previous))
		previous = current
	}
	return longestGap
}
