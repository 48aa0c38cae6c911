package redisstore

import (
	"context"

	"seckill/internal/batch"
)

// minConcurrentBatchSize is the request count at which a batch is sent while another Redis call is in flight.
const minConcurrentBatchSize = 24

// baseRequest holds the fields that every coalesced request has.
type baseRequest struct {
	batch.Status
	partition int         // see Client.getSalePartition
	reply     scriptReply // set if a script executes the request
}

func (r *baseRequest) getBase() *baseRequest { return r }

// batchRequest is a pointer to a struct that embeds baseRequest.
type batchRequest interface {
	batch.Request
	getBase() *baseRequest
}

// coalescer has a batch.Coalescer per partition, so that an unresponsive Cluster master blocks only its own requests.
type coalescer[R batchRequest] struct {
	partitions [shardCount]*batch.Coalescer[R]
}

// newCoalescer returns a coalescer that reports its batch sizes under the metric label stage.
func newCoalescer[R batchRequest](stage string, executeBatch func(context.Context, []R)) *coalescer[R] {
	c := new(coalescer[R])
	for partition := range c.partitions {
		c.partitions[partition] = batch.NewCoalescer(batch.CoalescerConfig[R]{
			Stage: stage, Execute: executeBatch, Timeout: callTimeout, MinConcurrentSize: minConcurrentBatchSize,
		})
	}
	return c
}

// enqueueRequest adds request to the next batch. The returned channel is closed when request has its result.
func (c *coalescer[R]) enqueueRequest(request R) <-chan struct{} {
	return c.partitions[request.getBase().partition].Enqueue(request)
}

// executeRequest enqueues request and waits for its reply.
func (c *coalescer[R]) executeRequest(request R) (scriptReply, error) {
	<-c.enqueueRequest(request)
	base := request.getBase()
	return base.reply, base.Err
}
