package loadgen

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"seckill/api"
)

const defaultConcurrency = 64

// CaptchaSolver returns the answer to the latest captcha issued to buyerID in saleID.
type CaptchaSolver func(ctx context.Context, saleID, buyerID string) (string, error)

// Scenario describes the buyers of a sale and their behaviour. Each buyer tries to buy one unit.
type Scenario struct {
	// Sale is the value that CreateSale returned. Its start, captcha and admission mode select the purchase flow.
	Sale   api.ManagedSale
	Buyers []Buyer
	// SolveCaptcha is required if the sale has a captcha.
	SolveCaptcha CaptchaSolver
	// Concurrency is the maximum number of requests in flight, or 64 if zero. A buyer between requests does not count.
	Concurrency int
	// Rate is the number of arrivals per second. If it is zero, buyers arrive as fast as they are served. Arrivals begin
	// at the start of the sale, or immediately if it has a waiting room.
	Rate float64
	// AbandonFraction is the fraction of buyers, evenly distributed, who join the waiting room and never poll.
	AbandonFraction float64
	// RetryWhilePending makes buyers retry while unpaid or queued units may be released. Otherwise they stop at the first
	// sold_out.
	RetryWhilePending bool
	// Journey makes each purchase wait for its result. A winner then reads the order and sets its address, and its
	// payment is recorded with the admin key; only then is the status StatusWon.
	Journey bool
	// RecordResponses fills BuyerResult.Responses.
	RecordResponses bool
	// OnFinal, if not nil, is called concurrently, once for each buyer who reaches a final status.
	OnFinal func(Buyer, BuyerResult)
}

// scenarioRun is the state of one RunScenario call.
type scenarioRun struct {
	Scenario
	client    *Client
	saleRoute string
	startTime time.Time // the start of the sale on the local clock
	results   []BuyerResult

	arrivedUsers chan *virtualUser
	resumedUsers chan *virtualUser // has capacity for every buyer, so that a timer never blocks

	unfinishedCount atomic.Int64
	done            chan struct{} // closed when unfinishedCount is 0
}

// RunScenario runs the purchase flow until every buyer has a final status. Buyers retry through any outage, so ctx needs
// a deadline. If ctx is cancelled first, RunScenario returns its cause together with the partial report.
func (c *Client) RunScenario(ctx context.Context, scenario Scenario) (*Report, error) {
	if scenario.Sale.Captcha && scenario.SolveCaptcha == nil {
		return nil, errors.New("the sale has a captcha, but Scenario.SolveCaptcha is nil")
	}
	startTime, err := c.getLocalStartTime(ctx, scenario.Sale)
	if err != nil {
		return nil, err
	}
	workerCount := cmp.Or(scenario.Concurrency, defaultConcurrency)
	run := newScenarioRun(c, scenario, startTime, workerCount)

	stats := make([]workerStats, workerCount)
	var group sync.WaitGroup
	group.Go(func() { run.scheduleArrivals(ctx) })
	for index := range stats {
		group.Go(func() { run.runWorker(ctx, &stats[index]) })
	}
	group.Wait()

	report := newReport(run.results, stats, startTime)
	if unfinishedCount := run.unfinishedCount.Load(); unfinishedCount > 0 {
		return report, fmt.Errorf("%d buyers have no final result: %w", unfinishedCount, context.Cause(ctx))
	}
	return report, nil
}

// getLocalStartTime converts the start of sale to the local clock. For a sale that has started it returns the current
// time without a request, so that a scenario can begin during an outage.
func (c *Client) getLocalStartTime(ctx context.Context, sale api.ManagedSale) (time.Time, error) {
	if sale.Status != api.SaleStatusUpcoming {
		return time.Now(), nil
	}
	serverTime, err := c.GetServerTime(ctx)
	if err != nil {
		return time.Time{}, err
	}
	return time.Now().Add(max(0, sale.StartsAt.Sub(serverTime))), nil
}

func newScenarioRun(client *Client, scenario Scenario, startTime time.Time, workerCount int) *scenarioRun {
	buyerCount := len(scenario.Buyers)
	run := &scenarioRun{
		Scenario:     scenario,
		client:       client,
		saleRoute:    "/sales/" + scenario.Sale.ID,
		startTime:    startTime,
		results:      make([]BuyerResult, buyerCount),
		arrivedUsers: make(chan *virtualUser, workerCount),
		resumedUsers: make(chan *virtualUser, buyerCount),
		done:         make(chan struct{}),
	}
	for index, buyer := range scenario.Buyers {
		run.results[index] = BuyerResult{BuyerID: buyer.ID, Status: StatusUnfinished}
	}
	run.unfinishedCount.Store(int64(buyerCount))
	if buyerCount == 0 {
		close(run.done)
	}
	return run
}

func (r *scenarioRun) hasWaitingRoom() bool { return r.Sale.Admission == api.AdmissionQueue }

// scheduleArrivals sends each buyer to arrivedUsers at the time that Rate gives.
func (r *scenarioRun) scheduleArrivals(ctx context.Context) {
	firstArrival := r.startTime
	if r.hasWaitingRoom() {
		firstArrival = time.Now()
	}
	for index := range r.Buyers {
		arrival := firstArrival
		if r.Rate > 0 {
			arrival = firstArrival.Add(time.Duration(float64(index) / r.Rate * float64(time.Second)))
		}
		if delay := time.Until(arrival); delay > 0 {
			select {
			case <-time.After(delay):
			case <-ctx.Done():
				return
			}
		}
		select {
		case r.arrivedUsers <- newVirtualUser(r, index):
		case <-ctx.Done():
			return
		}
	}
}

func (r *scenarioRun) runWorker(ctx context.Context, stats *workerStats) {
	// Each request registers with its parent context under a lock. A context per worker avoids contention on that lock.
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	for ctx.Err() == nil {
		select {
		case user := <-r.resumedUsers:
			r.advanceUser(ctx, user, stats)
		case user := <-r.arrivedUsers:
			r.advanceUser(ctx, user, stats)
		case <-r.done:
			return
		case <-ctx.Done():
		}
	}
}

// advanceUser runs the steps of user until it has a final status or must wait. A waiting user occupies no worker.
func (r *scenarioRun) advanceUser(ctx context.Context, user *virtualUser, stats *workerStats) {
	for user.result.Status == StatusUnfinished {
		if ctx.Err() != nil {
			return
		}
		delay := user.runStep(ctx, stats)
		if delay > 0 {
			time.AfterFunc(delay, func() { r.resumedUsers <- user })
			return
		}
	}
	stats.lastFinalAt = time.Now()
	if r.OnFinal != nil {
		r.OnFinal(user.buyer, *user.result)
	}
	unfinishedCount := r.unfinishedCount.Add(-1)
	if unfinishedCount == 0 {
		close(r.done)
	}
}
