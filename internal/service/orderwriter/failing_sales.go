package orderwriter

import (
	"maps"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"seckill/internal/domain"
)

const (
	// failureBurst is enough failed transactions to isolate two attempts in a batch of maxAttemptsPerBatch.
	failureBurst = 32
	// failuresPerSecond bounds the failed transactions of one sale after failureBurst.
	failuresPerSecond = 2
	// failureRetention is how long after its last failure a sale has transactions of its own.
	failureRetention = time.Minute
)

type saleFailures struct {
	budget   *rate.Limiter
	failedAt time.Time
	lastErr  error
}

// failingSales tracks the sales whose transactions have recently had a permanent error. It is safe for concurrent use.
type failingSales struct {
	mutex sync.Mutex
	byID  map[domain.ID]*saleFailures
}

// recordFailure marks a sale as failing, and consumes one transaction of its budget.
func (f *failingSales) recordFailure(saleID domain.ID, err error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.byID == nil {
		f.byID = map[domain.ID]*saleFailures{}
	}
	failures := f.byID[saleID]
	if failures == nil {
		failures = &saleFailures{budget: rate.NewLimiter(failuresPerSecond, failureBurst)}
		f.byID[saleID] = failures
	}
	failures.budget.Allow() // consumes a token, if one is left
	failures.failedAt = time.Now()
	failures.lastErr = err
}

// checkBudget returns the last error of a sale that has no budget for another failed transaction, and otherwise nil.
func (f *failingSales) checkBudget(saleID domain.ID) error {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if failures := f.byID[saleID]; failures != nil && failures.budget.Tokens() < 1 {
		return failures.lastErr
	}
	return nil
}

// partitionAttempts separates the attempts of each failing sale from those of all other sales.
func (f *failingSales) partitionAttempts(
	attempts []domain.Attempt,
) (others []domain.Attempt, byFailingSale map[domain.ID][]domain.Attempt) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	maps.DeleteFunc(f.byID, func(_ domain.ID, failures *saleFailures) bool {
		return time.Since(failures.failedAt) > failureRetention
	})
	if len(f.byID) == 0 {
		return attempts, nil
	}
	byFailingSale = map[domain.ID][]domain.Attempt{}
	for _, attempt := range attempts {
		if f.byID[attempt.SaleID] == nil {
			others = append(others, attempt)
		} else {
			byFailingSale[attempt.SaleID] = append(byFailingSale[attempt.SaleID], attempt)
		}
	}
	return others, byFailingSale
}
