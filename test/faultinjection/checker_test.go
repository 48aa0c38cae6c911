//go:build faultinjection

package faultinjection

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"seckill/api"
	"seckill/internal/loadgen"
)

const (
	// restockTolerance is the maximum delay, after a fault, until released stock can be reserved again.
	restockTolerance = 3 * time.Second
	// clockTolerance is far above a node's error in estimating the Redis clock, and far below the injected skew.
	clockTolerance = 5 * time.Second
)

// A checker compares a history with the database after the sale has sold out. It shares no logic with the server.
type checker struct {
	history    history
	db         dbSnapshot
	violations []string
}

// findViolations returns one message per violation, prefixed with the name of the violated guarantee.
func findViolations(history history, db dbSnapshot) []string {
	c := &checker{history: history, db: db}
	c.checkNoOversell()
	c.checkNoUndersell()
	c.checkNoFalseSoldOut()
	c.checkBuyerLimit()
	c.checkResults()
	c.checkIdempotency()
	c.checkTimestamps()
	c.checkPayments()
	c.checkEvents()
	return c.violations
}

// assertInvariant records a violation unless condition is true.
func (c *checker) assertInvariant(condition bool, format string, args ...any) {
	if !condition {
		c.violations = append(c.violations, fmt.Sprintf(format, args...))
	}
}

func (c *checker) checkNoOversell() {
	stock := c.history.stock
	unpaid := c.db.countUnits("unpaid")
	paid := c.db.countUnits("paid")
	c.assertInvariant(unpaid+paid <= stock, "oversell: orders hold %d units of a stock of %d", unpaid+paid, stock)
	expectedItem := itemRow{total: stock, available: stock - unpaid - paid, held: unpaid, sold: paid}
	c.assertInvariant(c.db.item == expectedItem,
		"oversell: item counters are %+v, and the orders imply %+v", c.db.item, expectedItem)
}

func (c *checker) checkNoUndersell() {
	paid := c.db.countUnits("paid")
	c.assertInvariant(paid >= c.history.stock,
		"undersell: %d units of %d were sold, but buyers were rejected", paid, c.history.stock)
	expectedStatuses := []loadgen.FinalStatus{loadgen.StatusWon, loadgen.StatusSoldOut, loadgen.StatusLimitReached}
	for _, result := range c.history.buyerResults {
		c.assertInvariant(slices.Contains(expectedStatuses, result.Status),
			"result: buyer %s has final status %s %s", result.BuyerID, result.Status, result.Error)
	}
}

// checkNoFalseSoldOut computes an upper bound on the reserved units at the time of each sold_out response.
func (c *checker) checkNoFalseSoldOut() {
	firstSentByToken := map[string]time.Time{}
	for _, response := range c.history.iterateResponses() {
		_, seen := firstSentByToken[response.PurchaseToken]
		mayHaveReserved := response.Step == loadgen.StepPurchase && (isAcceptedPurchase(response) || isIndeterminate(response))
		if mayHaveReserved && !seen {
			firstSentByToken[response.PurchaseToken] = response.Sent
		}
	}
	reservationTimes := slices.SortedFunc(maps.Values(firstSentByToken), time.Time.Compare)
	var releaseTimes []time.Time
	for _, order := range c.db.orders {
		if order.status != "paid" && order.status != "unpaid" {
			releaseTimes = append(releaseTimes, order.changedAt)
		}
	}
	slices.SortFunc(releaseTimes, time.Time.Compare)

	for buyerID, response := range c.history.iterateResponses() {
		if response.Code != "sold_out" {
			continue
		}
		maxReserved := countBefore(reservationTimes, response.At) - countBefore(releaseTimes, response.Sent.Add(-restockTolerance))
		c.assertInvariant(maxReserved >= c.history.stock,
			"undersell: buyer %s received sold_out with at most %d units of %d reserved", buyerID, maxReserved, c.history.stock)
	}
}

func countBefore(sortedTimes []time.Time, cutoff time.Time) int {
	count, _ := slices.BinarySearchFunc(sortedTimes, cutoff, time.Time.Compare)
	return count
}

// checkBuyerLimit excludes each buyer's first order that the event feed shows as cancelled or expired, unless it is paid.
func (c *checker) checkBuyerLimit() {
	firstReleasedByBuyer := map[string]string{}
	for _, event := range slices.Backward(c.history.events) {
		if event.Order.Status == "cancelled" || event.Order.Status == "expired" {
			firstReleasedByBuyer[event.Order.BuyerID] = event.Order.ID
		}
	}
	unitsByBuyer := map[string]int{}
	for orderID, order := range c.db.orders {
		if firstReleasedByBuyer[order.buyerID] == orderID && order.status != "paid" {
			continue
		}
		unitsByBuyer[order.buyerID] += order.quantity
		unitCount := unitsByBuyer[order.buyerID]
		c.assertInvariant(unitCount == 1, "limit: buyer %s ordered %d units", order.buyerID, unitCount)
	}
}

// getStoredStatus returns the status of an attempt according to the database.
func (c *checker) getStoredStatus(attemptID string) api.ResultStatus {
	if _, hasOrder := c.db.orders[attemptID]; hasOrder {
		return api.ResultStatusWon
	}
	if c.db.rejectedAttempts[attemptID] {
		return api.ResultStatusLost
	}
	return api.ResultStatusNone
}

func (c *checker) checkResults() {
	reportedAsWon := map[string]bool{}
	for buyerID, response := range c.history.iterateResponses() {
		attemptID := response.OrderID
		if response.Code == "won" || response.Code == "lost" {
			storedStatus := c.getStoredStatus(attemptID)
			c.assertInvariant(response.Code == string(storedStatus),
				"result: attempt %s was reported as %s and is stored as %s", attemptID, response.Code, storedStatus)
		}
		if response.Code == "won" {
			reportedAsWon[attemptID] = true
			c.assertInvariant(c.db.orders[attemptID].buyerID == buyerID,
				"result: buyer %s received won for order %s, but does not own it", buyerID, attemptID)
		}
		c.assertInvariant(response.Code != "internal",
			"result: buyer %s received an internal error at step %s", buyerID, response.Step)
	}
	for orderID, order := range c.db.orders {
		c.assertInvariant(!c.db.rejectedAttempts[orderID], "result: %s is both an order and a rejected attempt", orderID)
		c.assertInvariant(reportedAsWon[orderID], "result: buyer %s never received won for order %s", order.buyerID, orderID)
	}
	for attemptID, attempt := range c.history.collectAcceptedAttempts() {
		isLossAllowed := slices.ContainsFunc(c.history.lossWindows, func(window interval) bool {
			return attempt.response.At.After(window.start) && attempt.response.Sent.Before(window.end)
		})
		c.assertInvariant(isLossAllowed || c.getStoredStatus(attemptID) != api.ResultStatusNone,
			"result: attempt %s was queued and never decided", attemptID)
	}
}

func (c *checker) checkIdempotency() {
	attemptIDByToken := map[string]string{}
	for _, response := range c.history.iterateResponses() {
		if isAcceptedPurchase(response) {
			previousID, seen := attemptIDByToken[response.PurchaseToken]
			c.assertInvariant(!seen || previousID == response.OrderID,
				"retry: one purchase token created attempts %s and %s", previousID, response.OrderID)
			attemptIDByToken[response.PurchaseToken] = response.OrderID
		}
	}
	for _, replay := range c.history.replays {
		storedStatus := c.getStoredStatus(replay.attemptID)
		c.assertInvariant(replay.resultResponse.Status == storedStatus,
			"result: attempt %s is reported as %s after the sell-out and is stored as %s",
			replay.attemptID, replay.resultResponse.Status, storedStatus)
		isSameAttempt := replay.purchaseResponse.OrderID == replay.attemptID && replay.purchaseResponse.Status == storedStatus
		c.assertInvariant(storedStatus == api.ResultStatusNone || isSameAttempt,
			"retry: replaying the purchase token of attempt %s (%s) returned %+v, %v",
			replay.attemptID, storedStatus, replay.purchaseResponse, replay.purchaseErr)
	}
}

// checkTimestamps assumes that Redis runs on the same machine as the test.
func (c *checker) checkTimestamps() {
	startedAt := c.history.startedAt
	for _, result := range c.history.buyerResults {
		if order, hasOrder := c.db.orders[result.OrderID]; hasOrder {
			wonAt := result.Responses[len(result.Responses)-1].At
			c.assertInvariant(isBetweenWithTolerance(order.createdAt, startedAt, wonAt),
				"clock: order %s has creation time %v, expected between %v and %v",
				result.OrderID, order.createdAt, startedAt, wonAt)
		}
	}
	for orderID, order := range c.db.orders {
		timeout := order.paymentDeadline.Sub(order.createdAt)
		c.assertInvariant(timeout == c.history.paymentTimeout, "clock: order %s has a payment timeout of %v", orderID, timeout)
		c.assertInvariant(order.status != "expired" || !order.changedAt.Before(order.paymentDeadline),
			"clock: order %s expired before its payment deadline", orderID)
		c.assertInvariant(isBetweenWithTolerance(order.changedAt, order.createdAt, time.Now()),
			"clock: order %s was created at %v and changed at %v", orderID, order.createdAt, order.changedAt)
	}
}

func isBetweenWithTolerance(timestamp, start, end time.Time) bool {
	return timestamp.After(start.Add(-clockTolerance)) && timestamp.Before(end.Add(clockTolerance))
}

func (c *checker) checkPayments() {
	for orderID, order := range c.db.orders {
		expectsPayment := order.status == "paid" || order.status == "refund_due"
		isAcknowledged := c.history.acknowledgedPayments[orderID]
		c.assertInvariant(expectsPayment == isAcknowledged,
			"payment: order %s is %s, and payment acknowledged is %t", orderID, order.status, isAcknowledged)
		paymentCount := c.db.paymentCounts[orderID]
		c.assertInvariant(expectsPayment == (paymentCount > 0) && paymentCount <= 1,
			"payment: order %s is %s with %d payments", orderID, order.status, paymentCount)
	}
}

func (c *checker) checkEvents() {
	latestByOrderID := map[string]api.Order{}
	for _, event := range c.history.events {
		orderID := event.Order.ID
		previousRevision := latestByOrderID[orderID].Revision
		c.assertInvariant(event.Order.Revision == previousRevision+1, "event: %s follows revision %d", event.ID, previousRevision)
		c.assertInvariant(c.getStoredStatus(orderID) == api.ResultStatusWon, "event: %s has no order", event.ID)
		latestByOrderID[orderID] = event.Order
	}
	for orderID, order := range c.db.orders {
		latest := latestByOrderID[orderID]
		c.assertInvariant(latest.Revision == order.revision && string(latest.Status) == order.status,
			"event: order %s is %s at revision %d, and its last event has %q at revision %d",
			orderID, order.status, order.revision, latest.Status, latest.Revision)
	}
}
