package redisstore

import (
	"context"
	"testing"
	"testing/synctest"

	"seckill/internal/batch"

	"github.com/stretchr/testify/require"
)

// newBlockedCoalescer returns a coalescer whose first batch is in flight and will time out. Later batches succeed.
func newBlockedCoalescer() *coalescer[*baseRequest] {
	blockedRequest := new(baseRequest)
	c := newCoalescer("test", func(ctx context.Context, requests []*baseRequest) {
		if requests[0] == blockedRequest {
			<-ctx.Done()
			batch.FailAll(requests, ctx.Err())
			return
		}
		for _, request := range requests {
			request.reply.status = replyOK
		}
	})
	c.enqueueRequest(blockedRequest)
	synctest.Wait()
	return c
}

func TestCoalescer_FailsRequestsQueuedBehindTimeout(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newBlockedCoalescer()
		_, err := c.executeRequest(new(baseRequest))
		require.ErrorIs(t, err, context.DeadlineExceeded)

		reply, err := c.executeRequest(new(baseRequest))
		require.NoError(t, err)
		require.Equal(t, replyOK, reply.status)
	})
}

func TestCoalescer_IsolatesTimeoutIfConcurrentBatchSucceeds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newBlockedCoalescer()
		for range minConcurrentBatchSize - 1 {
			c.enqueueRequest(new(baseRequest))
		}
		reply, err := c.executeRequest(new(baseRequest))
		require.NoError(t, err)
		require.Equal(t, replyOK, reply.status, "a batch of minConcurrentBatchSize runs concurrently with the blocked batch")
		synctest.Wait()

		reply, err = c.executeRequest(new(baseRequest))
		require.NoError(t, err)
		require.Equal(t, replyOK, reply.status, "a single request runs after the blocked batch has timed out")
	})
}
