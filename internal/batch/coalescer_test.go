package batch_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"seckill/internal/batch"
)

type numberRequest struct {
	batch.Status
	number int
}

func newCoalescer(maxSize int, execute func(ctx context.Context, numbers []int)) *batch.Coalescer[*numberRequest] {
	return batch.NewCoalescer(batch.CoalescerConfig[*numberRequest]{
		Stage: "test", Timeout: time.Second, MaxSize: maxSize,
		Execute: func(ctx context.Context, requests []*numberRequest) {
			var numbers []int
			for _, request := range requests {
				numbers = append(numbers, request.number)
			}
			execute(ctx, numbers)
		},
	})
}

func TestCoalescer_ExecutesSingleRequestWithoutDelay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		simulatedStart := time.Now()

		<-newCoalescer(0, func(context.Context, []int) {}).Enqueue(&numberRequest{})

		assert.Equal(t, simulatedStart, time.Now())
	})
}

func TestCoalescer_BatchesWaitingRequestsInArrivalOrderUpToMaxSize(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var batches [][]int
		coalescer := newCoalescer(3, func(_ context.Context, numbers []int) {
			batches = append(batches, numbers)
			time.Sleep(time.Millisecond)
		})
		done := coalescer.Enqueue(&numberRequest{number: 1})
		synctest.Wait()

		for number := 2; number <= 6; number++ {
			done = coalescer.Enqueue(&numberRequest{number: number})
		}
		<-done

		assert.Equal(t, [][]int{{1}, {2, 3, 4}, {5, 6}}, batches)
	})
}

func TestCoalescer_FailsWaitingRequestsAfterTimeout(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		coalescer := newCoalescer(1, func(ctx context.Context, _ []int) { <-ctx.Done() })
		coalescer.Enqueue(&numberRequest{})
		synctest.Wait()
		second, third := &numberRequest{}, &numberRequest{}

		coalescer.Enqueue(second)
		<-coalescer.Enqueue(third)

		assert.ErrorIs(t, second.Err, context.DeadlineExceeded)
		assert.ErrorIs(t, third.Err, context.DeadlineExceeded)
	})
}

func TestCoalescer_PanicFailsOnlyItsBatch(t *testing.T) {
	coalescer := newCoalescer(1, func(_ context.Context, numbers []int) {
		if numbers[0] == 1 {
			panic("defect")
		}
	})
	first, second := &numberRequest{number: 1}, &numberRequest{number: 2}

	coalescer.Enqueue(first)
	<-coalescer.Enqueue(second)

	assert.ErrorContains(t, first.Err, "defect")
	assert.NoError(t, second.Err)
}
