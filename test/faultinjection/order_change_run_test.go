//go:build faultinjection

package faultinjection

import (
	"net/http"
	"sync"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/api"
	"seckill/internal/loadgen"
	"seckill/internal/testenv"
)

// longPaymentTimeout exceeds saleRunTimeout, so that no order expires.
const longPaymentTimeout = time.Hour

type wonOrder struct {
	id    string
	buyer loadgen.Buyer
}

// createOrders has count new buyers win, and returns their unpaid orders.
func (s *saleRun) createOrders(count int) []wonOrder {
	var mu sync.Mutex
	var orders []wonOrder
	s.runScenario(s.client, loadgen.Scenario{
		Buyers: s.allocateBuyers(count),
		OnFinal: func(buyer loadgen.Buyer, result loadgen.BuyerResult) {
			assert.Equal(s.t, loadgen.StatusWon, result.Status, result.Error)
			mu.Lock()
			defer mu.Unlock()
			orders = append(orders, wonOrder{id: result.OrderID, buyer: buyer})
		},
	})
	require.Len(s.t, orders, count)
	return orders
}

// An orderChange sends one request about order, and retries it until it is acknowledged.
type orderChange func(s *saleRun, order wonOrder)

// A changeSequence is the changes that one order gets, and the state that they must leave.
type changeSequence struct {
	changes        []orderChange
	expectedStatus api.OrderStatus
	// expectedStreet is that of the last address, or "" if no change sets one.
	expectedStreet     string
	isCancelledByStaff bool
}

// changeSequences start with different kinds of change, so that every batch has a mix.
var changeSequences = []changeSequence{
	{changes: []orderChange{newAddressChange("1 First Road"), applyPayment}, expectedStatus: "paid", expectedStreet: "1 First Road"},
	{
		changes:        []orderChange{applyPayment, newAddressChange("1 First Road"), newAddressChange("2 Second Road")},
		expectedStatus: "paid", expectedStreet: "2 Second Road",
	},
	{changes: []orderChange{applyBuyerCancellation}, expectedStatus: "cancelled"},
	{
		changes:        []orderChange{newAddressChange("1 First Road"), applyStaffCancellation},
		expectedStatus: "cancelled", expectedStreet: "1 First Road", isCancelledByStaff: true,
	},
}

func getChangeSequence(orderIndex int) changeSequence {
	return changeSequences[orderIndex%len(changeSequences)]
}

func applyPayment(s *saleRun, order wonOrder) { s.payOrder(order.id) }

func applyBuyerCancellation(s *saleRun, order wonOrder) {
	assert.NoError(s.t, s.retryUntilDefinitive(order.buyer.Token, http.MethodPost, "/orders/"+order.id+"/cancel", nil, nil))
}

func applyStaffCancellation(s *saleRun, order wonOrder) {
	assert.NoError(s.t, s.retryUntilDefinitive(testenv.AdminKey, http.MethodPost, formatStaffCancelRoute(order.id), nil, nil))
}

func formatStaffCancelRoute(orderID string) string { return "/admin/orders/" + orderID + "/cancel" }

func newAddressChange(street string) orderChange {
	address := api.Address{Recipient: "Li Wei", Phone: "+8613800000001", Street: street}
	return func(s *saleRun, order wonOrder) {
		assert.NoError(s.t, s.retryUntilDefinitive(order.buyer.Token, http.MethodPut, "/orders/"+order.id+"/address", address, nil))
	}
}

// startChanges runs the change sequences of all orders concurrently. The returned channel gets one value for each
// acknowledged change.
func (s *saleRun) startChanges(orders []wonOrder) <-chan struct{} {
	changeCount := 0
	for index := range orders {
		changeCount += len(getChangeSequence(index).changes)
	}
	acknowledgements := make(chan struct{}, changeCount)
	for index, order := range orders {
		s.backgroundTasks.Go(func() {
			for _, change := range getChangeSequence(index).changes {
				change(s, order)
				acknowledgements <- struct{}{}
			}
		})
	}
	return acknowledgements
}

// verifyChanges waits for startChanges on the same orders, and checks that each change was stored once.
func (s *saleRun) verifyChanges(orders []wonOrder) {
	s.backgroundTasks.Wait()
	require.NoError(s.t, s.ctx.Err())
	cancellationCounts := s.countActionLogEntries("adminCancelOrder")
	for index, order := range orders {
		sequence := getChangeSequence(index)
		var stored api.Order
		require.NoError(s.t, s.retryUntilDefinitive(order.buyer.Token, http.MethodGet, "/orders/"+order.id, nil, &stored))
		assert.Equal(s.t, sequence.expectedStatus, stored.Status, "order %s", order.id)
		assert.EqualValues(s.t, 2, stored.Revision, "order %s must have one change of status", order.id)
		if sequence.expectedStreet != "" {
			require.NotNil(s.t, stored.Address, "order %s", order.id)
			assert.Equal(s.t, sequence.expectedStreet, stored.Address.Street, "order %s", order.id)
		}
		if sequence.isCancelledByStaff {
			s.verifyActionLogCount(formatStaffCancelRoute(order.id), cancellationCounts[order.id])
		}
	}
}

// countActionLogEntries returns the number of entries for operation, by target.
func (s *saleRun) countActionLogEntries(operation string) map[string]int {
	rows, err := s.getDB().Query("SELECT target FROM actions WHERE operation = ?", operation)
	require.NoError(s.t, err)
	defer rows.Close()
	entryCounts := map[string]int{}
	for rows.Next() {
		var target string
		require.NoError(s.t, rows.Scan(&target))
		entryCounts[target]++
	}
	require.NoError(s.t, rows.Err())
	return entryCounts
}

// verifyActionLogCount checks the entryCount of one acknowledged request to route. The log has an entry per committed
// request, so each failed try may have added one.
func (s *saleRun) verifyActionLogCount(route string, entryCount int) {
	assert.Positive(s.t, entryCount, "action-log entries of %s", route)
	assert.LessOrEqual(s.t, entryCount, 1+s.history.retryCounts[route], "action-log entries of %s", route)
}

// verifyPayments checks that each acknowledged payment is in the action log, and that its amount is either the price
// of a sold unit or due for refund.
func (s *saleRun) verifyPayments() {
	entryCounts := s.countActionLogEntries("recordPayment")
	paymentCount := len(s.history.acknowledgedPayments)
	assert.Len(s.t, entryCounts, paymentCount, "orders with a payment in the action log")
	for orderID := range s.history.acknowledgedPayments {
		s.verifyActionLogCount(formatPaymentRoute(orderID), entryCounts[orderID])
	}
	sumAmounts := func(state string) (amount int) {
		require.NoError(s.t, s.getDB().QueryRow("SELECT COALESCE(SUM(amount), 0) FROM payments WHERE state = ?", state).Scan(&amount))
		return amount
	}
	assert.Equal(s.t, s.history.stock*loadgen.Price, sumAmounts("applied"), "applied amount")
	assert.Equal(s.t, (paymentCount-s.history.stock)*loadgen.Price, sumAmounts("owed"), "amount due for refund")
}

// sellOutAndVerify sells the remaining stock, and runs verifyPayments and the checker.
func (s *saleRun) sellOutAndVerify() {
	s.sellRemainingStock()
	s.replayAttempts()
	s.verifyPayments()
	s.verifyGuarantees()
}
