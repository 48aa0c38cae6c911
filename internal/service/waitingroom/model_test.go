package waitingroom_test

import (
	"cmp"
	"slices"
)

// The model's durations, in seconds. A claim lasts for a quarter of an admission and five seconds.
const (
	admissionSeconds = 8
	claimSeconds     = 7
)

// modelEntry is one rank. Its state is "waiting", "admitted", "missed", "bought" or "left".
type modelEntry struct {
	rank  int
	state string
	// secondsLeft is the time until an admission expires or, while waiting, until the rank is passed over.
	secondsLeft int
}

type modelOrder struct {
	buyerID     string
	itemIndex   int
	quantity    int64
	isCancelled bool
}

// roomModel is a waiting room that is shorter than the lookahead, from its start. It shares no logic with the product.
type roomModel struct {
	limitPerBuyer int64
	available     []int64
	isPaused      bool
	entries       []*modelEntry
	latestEntries map[string]*modelEntry
	hasRetried    map[string]bool
	orders        []*modelOrder
	// firstCancelled holds the order of each buyer that does not count toward the limit.
	firstCancelled map[string]*modelOrder
}

// modelStatus is what a buyer is told. The state of a closed status is its reason.
type modelStatus struct {
	state                       string
	rank, position, secondsLeft int
}

func (m *roomModel) countRemaining() (units int) {
	for _, available := range m.available {
		units += int(available)
	}
	return units
}

func (m *roomModel) appendEntry(buyerID string) {
	entry := &modelEntry{rank: len(m.entries) + 1, state: "waiting", secondsLeft: claimSeconds}
	m.entries = append(m.entries, entry)
	m.latestEntries[buyerID] = entry
}

// restartTimers gives every admission and every rank that has not been passed over its full time.
func (m *roomModel) restartTimers() {
	for _, entry := range m.entries {
		if entry.state == "admitted" {
			entry.secondsLeft = admissionSeconds
		} else if entry.secondsLeft > 0 {
			entry.secondsLeft = claimSeconds
		}
	}
}

// applyStockAndPause applies the rules for a time in which nothing can be bought, and reports whether this is one.
func (m *roomModel) applyStockAndPause() (isBlocked bool) {
	for _, entry := range m.entries {
		if entry.state == "admitted" && m.countRemaining() == 0 {
			entry.state = "waiting"
		}
	}
	isBlocked = m.isPaused || m.countRemaining() == 0
	if isBlocked {
		m.restartTimers()
	}
	return isBlocked
}

func (m *roomModel) passSecond() {
	if m.applyStockAndPause() {
		return
	}
	for _, entry := range m.entries {
		entry.secondsLeft = max(0, entry.secondsLeft-1)
		if entry.state == "admitted" && entry.secondsLeft == 0 {
			entry.state = "missed"
		}
	}
}

// loseRedis calls every waiting rank again.
func (m *roomModel) loseRedis() {
	for _, entry := range m.entries {
		entry.secondsLeft = claimSeconds
	}
	m.restartTimers()
}

func (m *roomModel) pollStatus(buyerID string) modelStatus {
	entry := m.latestEntries[buyerID]
	if entry == nil || entry.state == "left" {
		return modelStatus{state: "not_found"}
	}
	position, freeUnits := 1, m.countRemaining()
	for _, other := range m.entries {
		if other.state == "admitted" {
			freeUnits--
		}
		if other.state == "waiting" && other.secondsLeft > 0 && other.rank < entry.rank {
			position++
		}
	}
	if entry.state == "waiting" {
		entry.secondsLeft = claimSeconds
		if !m.isPaused && position <= freeUnits {
			entry.state = "admitted"
			entry.secondsLeft = admissionSeconds
		}
	}
	hasUnpaidOrder := slices.ContainsFunc(m.orders, func(order *modelOrder) bool { return !order.isCancelled })
	status := modelStatus{state: entry.state, rank: entry.rank}
	switch {
	case entry.state == "admitted":
		status.secondsLeft = entry.secondsLeft
	case entry.state == "waiting" && m.countRemaining() == 0 && !hasUnpaidOrder:
		status.state = "sold_out"
	case entry.state == "waiting":
		status.position = position
	}
	return status
}

func (m *roomModel) joinQueue(buyerID string) modelStatus {
	entry := m.latestEntries[buyerID]
	switch {
	case entry == nil || entry.state == "left" || entry.state == "missed":
		m.appendEntry(buyerID)
	case entry.state == "bought" && m.firstCancelled[buyerID] != nil && !m.hasRetried[buyerID]:
		m.hasRetried[buyerID] = true
		m.appendEntry(buyerID)
	}
	return m.pollStatus(buyerID)
}

func (m *roomModel) leaveQueue(buyerID string) {
	if entry := m.latestEntries[buyerID]; entry != nil && entry.state != "bought" {
		entry.state = "left"
	}
}

// buyUnits returns the error code of the purchase, or "" if it creates order.
func (m *roomModel) buyUnits(order *modelOrder) string {
	entry := m.latestEntries[order.buyerID]
	switch available := m.available[order.itemIndex]; {
	case m.isPaused:
		return "paused"
	case entry == nil || entry.state != "admitted":
		return "not_admitted"
	case order.quantity > m.limitPerBuyer: // an earlier order of an admitted buyer is the one that does not count
		return "limit_reached"
	case available == 0:
		return "sold_out"
	case available < order.quantity:
		return "not_enough"
	}
	entry.state = "bought"
	m.available[order.itemIndex] -= order.quantity
	m.orders = append(m.orders, order)
	return ""
}

func (m *roomModel) cancelOrder(order *modelOrder) {
	if order.isCancelled {
		return
	}
	order.isCancelled = true
	m.available[order.itemIndex] += order.quantity
	m.firstCancelled[order.buyerID] = cmp.Or(m.firstCancelled[order.buyerID], order)
}
