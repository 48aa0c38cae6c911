package orderwriter

import (
	"slices"
	"sync"

	"seckill/internal/domain"
)

// Outcome is what a Writer reports for an attempt: its final Result, or the permanent error Err of its transaction.
type Outcome struct {
	Result domain.AttemptResult
	Err    error
}

// Notifier wakes the requests that wait for attempts to be decided, by any node. The zero value is ready
// for use, and it is safe for concurrent use.
type Notifier struct {
	mutex      sync.Mutex
	waiters    map[domain.AttemptID][]chan Outcome
	hasWaiters chan struct{} // closed while waiters is not empty; nil until getWaiterSignal or Subscribe needs it
}

// Subscribe returns a channel that receives the next outcome of the attempt with id. An earlier outcome is not
// repeated, so the caller reads the attempt's status after subscribing. The caller must call unsubscribe.
func (n *Notifier) Subscribe(id domain.AttemptID) (outcomes <-chan Outcome, unsubscribe func()) {
	waiter := make(chan Outcome, 1)
	n.mutex.Lock()
	defer n.mutex.Unlock()
	if n.waiters == nil {
		n.waiters = map[domain.AttemptID][]chan Outcome{}
	}
	if len(n.waiters) == 0 {
		close(n.ensureWaiterSignal())
	}
	n.waiters[id] = append(n.waiters[id], waiter)
	return waiter, func() { n.removeWaiter(id, waiter) }
}

func (n *Notifier) removeWaiter(id domain.AttemptID, waiter chan Outcome) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	waiters, found := n.waiters[id]
	if !found {
		return
	}
	n.waiters[id] = slices.DeleteFunc(waiters, func(other chan Outcome) bool { return other == waiter })
	if len(n.waiters[id]) == 0 {
		n.deleteAttempt(id)
	}
}

// getWaiterSignal returns a channel that is closed as soon as any request waits.
func (n *Notifier) getWaiterSignal() <-chan struct{} {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	return n.ensureWaiterSignal()
}

// NotifyDecisions wakes the requests that wait for the attempts of decisions.
func (n *Notifier) NotifyDecisions(decisions []domain.Decision) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	for _, decision := range decisions {
		n.sendOutcome(decision.ID, Outcome{Result: decision.ToResult()})
	}
}

func (n *Notifier) notifyFailure(attempts []domain.Attempt, err error) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	for _, attempt := range attempts {
		n.sendOutcome(attempt.ID, Outcome{Err: err})
	}
}

// The caller of each function below holds n.mutex.

func (n *Notifier) ensureWaiterSignal() chan struct{} {
	if n.hasWaiters == nil {
		n.hasWaiters = make(chan struct{})
	}
	return n.hasWaiters
}

func (n *Notifier) sendOutcome(id domain.AttemptID, outcome Outcome) {
	waiters, found := n.waiters[id]
	if !found {
		return
	}
	for _, waiter := range waiters {
		waiter <- outcome
	}
	n.deleteAttempt(id)
}

func (n *Notifier) deleteAttempt(id domain.AttemptID) {
	delete(n.waiters, id)
	if len(n.waiters) == 0 {
		n.hasWaiters = nil
	}
}
