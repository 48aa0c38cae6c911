package inventory

import (
	"context"
	"sync"

	"seckill/internal/domain"
	"seckill/internal/job"
)

// maxConcurrentRepairs lets small sales become ready while a large one is still being rebuilt.
const maxConcurrentRepairs = 8

type repairFunc func(ctx context.Context, saleID domain.ID) error

type repair struct {
	saleID domain.ID
	run    repairFunc
}

// repairQueue starts repairs in order, and runs at most one per sale at a time.
type repairQueue struct {
	reporter *job.Reporter
	workers  sync.WaitGroup

	mutex         sync.Mutex
	pending       []repair
	salesInRepair map[domain.ID]bool
	workerCount   int
}

// replacePending replaces the repairs that have not started, so that an urgent one never waits behind an earlier list.
// The repairs run until they finish or ctx ends.
func (q *repairQueue) replacePending(ctx context.Context, repairs []repair) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	q.pending = repairs
	for range min(len(repairs), maxConcurrentRepairs-q.workerCount) {
		q.workerCount++
		q.workers.Go(func() { q.runRepairs(ctx) })
	}
}

func (q *repairQueue) runRepairs(ctx context.Context) {
	for {
		next, found := q.takeRepairOrStopWorker(ctx)
		if !found {
			return
		}
		err := next.run(ctx, next.saleID)
		if ctx.Err() == nil {
			q.reporter.ReportResult(err)
		}
		q.mutex.Lock()
		delete(q.salesInRepair, next.saleID)
		q.mutex.Unlock()
	}
}

func (q *repairQueue) takeRepairOrStopWorker(ctx context.Context) (next repair, found bool) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	for len(q.pending) > 0 && ctx.Err() == nil {
		next = q.pending[0]
		q.pending = q.pending[1:]
		if !q.salesInRepair[next.saleID] {
			q.salesInRepair[next.saleID] = true
			return next, true
		}
	}
	q.workerCount--
	return repair{}, false
}
