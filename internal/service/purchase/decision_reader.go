package purchase

import (
	"context"
	"fmt"
	"time"

	"golang.org/x/time/rate"

	"seckill/internal/batch"
	"seckill/internal/domain"
	"seckill/internal/repo/sqlstore"
)

const (
	// DefaultReadInterval limits a DecisionReader to 40 queries per second, unless its batches are full.
	DefaultReadInterval = 25 * time.Millisecond
	readBurst           = 10
	maxBuyersPerRead    = 1000
)

type decisionRequest struct {
	batch.Status
	buyer     domain.BuyerInSale
	decisions []domain.Decision
}

// DecisionReader reads buyers' decisions from SQL. Concurrent calls share a query, and queries are rate-limited, so the
// load on the database hardly depends on the number of requests.
type DecisionReader struct {
	attempts  *sqlstore.AttemptStore
	limiter   *rate.Limiter
	coalescer *batch.Coalescer[*decisionRequest]
}

// NewDecisionReader returns a reader whose queries are on average at least interval apart.
func NewDecisionReader(attempts *sqlstore.AttemptStore, interval time.Duration) *DecisionReader {
	r := &DecisionReader{attempts: attempts, limiter: rate.NewLimiter(rate.Every(interval), readBurst)}
	r.coalescer = batch.NewCoalescer(batch.CoalescerConfig[*decisionRequest]{
		Stage: "decision_read", Execute: r.executeRequests, Timeout: sqlstore.QueryTimeout, MaxSize: maxBuyersPerRead,
	})
	return r
}

// ListDecisions returns every decision for buyer that was committed before the call, oldest first.
func (r *DecisionReader) ListDecisions(ctx context.Context, buyer domain.BuyerInSale) ([]domain.Decision, error) {
	request := &decisionRequest{buyer: buyer}
	select {
	case <-r.coalescer.Enqueue(request):
		return request.decisions, request.Err
	case <-ctx.Done():
		return nil, fmt.Errorf("list decisions in sale %s: %w", buyer.SaleID, ctx.Err())
	}
}

func (r *DecisionReader) executeRequests(ctx context.Context, requests []*decisionRequest) {
	if len(requests) < maxBuyersPerRead {
		time.Sleep(r.limiter.Reserve().Delay())
	}
	buyers := make([]domain.BuyerInSale, len(requests))
	for i, request := range requests {
		buyers[i] = request.buyer
	}
	decisionsByBuyer, err := r.attempts.GetDecisionsOfBuyers(ctx, buyers)
	for _, request := range requests {
		request.decisions = decisionsByBuyer[request.buyer]
		request.SetError(err)
	}
}
