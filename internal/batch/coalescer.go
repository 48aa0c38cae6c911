package batch

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"seckill/internal/metrics"
)

// Request is one element of a coalesced batch. It holds its own input, result and error.
type Request interface {
	SetError(err error)
}

// Status implements Request for a struct that embeds it.
type Status struct {
	Err error
}

// SetError sets Err.
func (s *Status) SetError(err error) { s.Err = err }

// FailAll sets err on each of requests.
func FailAll[R Request](requests []R, err error) {
	for _, request := range requests {
		request.SetError(err)
	}
}

// CoalescerConfig describes how a Coalescer executes batches.
type CoalescerConfig[R Request] struct {
	// Stage is the label under which seckill_batch_size reports the batches.
	Stage string
	// Execute sets the result or the error of each request. The requests are in arrival order.
	Execute func(ctx context.Context, requests []R)
	// Timeout is the deadline of the context that Execute receives.
	Timeout time.Duration
	// MaxSize bounds the requests in a batch. 0 means no bound.
	MaxSize int
	// MinConcurrentSize is the size at which a batch starts beside one that is in flight, so that the node and the store
	// work in parallel. With 0, batches run one at a time, in arrival order.
	MinConcurrentSize int
}

// Coalescer combines concurrent requests into one round trip to a store. The requests that arrive during a round trip
// form the next batch, so a request to an idle Coalescer is executed without delay.
type Coalescer[R Request] struct {
	config     CoalescerConfig[R]
	batchSizes prometheus.Observer

	mutex          sync.Mutex
	pending        []*pendingBatch[R] // oldest first; only the last accepts requests
	workerCount    int                // goroutines in drainPending
	completedCount atomic.Int64       // batches that ended before their timeout
}

type pendingBatch[R Request] struct {
	requests []R
	done     chan struct{} // closed when every request has its result
}

// NewCoalescer returns an idle coalescer. It runs goroutines only while it has requests.
func NewCoalescer[R Request](config CoalescerConfig[R]) *Coalescer[R] {
	return &Coalescer[R]{config: config, batchSizes: metrics.BatchSize.WithLabelValues(config.Stage)}
}

// Enqueue adds request to the next batch. The returned channel is closed when request has its result.
func (c *Coalescer[R]) Enqueue(request R) <-chan struct{} {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if len(c.pending) == 0 || len(c.pending[len(c.pending)-1].requests) == c.config.MaxSize {
		c.pending = append(c.pending, &pendingBatch[R]{done: make(chan struct{})})
	}
	batch := c.pending[len(c.pending)-1]
	batch.requests = append(batch.requests, request)
	canRunConcurrently := c.config.MinConcurrentSize > 0 && len(batch.requests) >= c.config.MinConcurrentSize
	if c.workerCount == 0 || (c.workerCount == 1 && canRunConcurrently) {
		c.workerCount++
		go c.drainPending()
	}
	return batch.done
}

// drainPending executes batches until none is pending.
func (c *Coalescer[R]) drainPending() {
	for {
		c.yieldToProducers()
		batch := c.takeBatchOrStopWorker()
		if batch == nil {
			return
		}
		if timeoutErr := c.executeWithTimeout(batch.requests); timeoutErr != nil {
			// The store is unresponsive, and the pending requests have already waited for it.
			c.failPending(timeoutErr)
		}
		close(batch.done)
	}
}

// executeWithTimeout executes requests. It returns an error only if that timed out and no other batch completed meanwhile.
func (c *Coalescer[R]) executeWithTimeout(requests []R) error {
	defer func() {
		if cause := recover(); cause != nil {
			FailAll(requests, fmt.Errorf("%s batch panicked: %v\n%s", c.config.Stage, cause, debug.Stack()))
		}
	}()
	c.batchSizes.Observe(float64(len(requests)))
	ctx, cancel := context.WithTimeout(context.Background(), c.config.Timeout)
	defer cancel()
	completedBefore := c.completedCount.Load()
	c.config.Execute(ctx, requests)
	if ctx.Err() == nil {
		c.completedCount.Add(1)
		return nil
	}
	if c.completedCount.Load() != completedBefore {
		return nil
	}
	return fmt.Errorf("wait for the previous %s batch: %w", c.config.Stage, ctx.Err())
}

func (c *Coalescer[R]) failPending(err error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, batch := range c.pending {
		FailAll(batch.requests, err)
		close(batch.done)
	}
	c.pending = nil
}

// takeBatchOrStopWorker removes and returns the oldest pending batch. If there is none, it deregisters the calling
// worker and returns nil.
func (c *Coalescer[R]) takeBatchOrStopWorker() *pendingBatch[R] {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if len(c.pending) == 0 {
		c.workerCount--
		return nil
	}
	batch := c.pending[0]
	c.pending = slices.Delete(c.pending, 0, 1)
	return batch
}

// maxSizeToYield is the batch size from which more requests are not worth a yield.
const maxSizeToYield = 24

// yieldToProducers lets runnable goroutines add their requests to the next batch, which saves them a round trip. It
// returns when a yield adds no request.
func (c *Coalescer[R]) yieldToProducers() {
	requestCount := c.countNextBatch()
	for requestCount < maxSizeToYield {
		runtime.Gosched()
		previousCount := requestCount
		requestCount = c.countNextBatch()
		if requestCount == previousCount {
			return
		}
	}
}

func (c *Coalescer[R]) countNextBatch() int {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if len(c.pending) == 0 {
		return 0
	}
	return len(c.pending[0].requests)
}
