package batch_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"seckill/internal/batch"
)

const linger = 20 * time.Millisecond

// newBatcher returns a batcher whose input holds buffered. The size of an element is its value.
func newBatcher(buffered ...int) (*batch.Batcher[int], chan int) {
	input := make(chan int, 16)
	for _, n := range buffered {
		input <- n
	}
	return &batch.Batcher[int]{Input: input, SizeOf: func(n int) int { return n }, MaxSize: 100, Linger: linger}, input
}

// measureNextBatch returns the next batch and the time that it took on synctest's clock.
func measureNextBatch(ctx context.Context, batcher *batch.Batcher[int]) ([]int, time.Duration) {
	start := time.Now()
	elements, _ := batcher.NextBatch(ctx)
	return elements, time.Since(start)
}

func TestNextBatch_DoesNotLingerAfterSingleElement(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		batcher, input := newBatcher()
		for range 3 {
			input <- 1
			elements, elapsed := measureNextBatch(t.Context(), batcher)
			assert.Equal(t, []int{1}, elements)
			assert.Zero(t, elapsed)
		}
	})
}

func TestNextBatch_WaitsAtMostLinger(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		batcher, input := newBatcher(90)
		batcher.NextBatch(t.Context())
		for i := range 5 {
			time.AfterFunc(time.Duration(i)*linger*3/10, func() { input <- i })
		}

		elements, elapsed := measureNextBatch(t.Context(), batcher)

		assert.Equal(t, []int{0, 1, 2, 3}, elements)
		assert.Equal(t, linger, elapsed)
	})
}

func TestNextBatch_StopsLingeringWhenInputIsIdle(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		batcher, input := newBatcher(90)
		batcher.NextBatch(t.Context())
		input <- 1

		elements, elapsed := measureNextBatch(t.Context(), batcher)

		assert.Equal(t, []int{1}, elements)
		assert.Less(t, elapsed, linger)
	})
}

func TestNextBatch_StopsAtMaxSizeAndDoesNotLingerAfterIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		batcher, _ := newBatcher(60, 40, 7)

		first, size := batcher.NextBatch(t.Context())
		second, elapsed := measureNextBatch(t.Context(), batcher)

		assert.Equal(t, [][]int{{60, 40}, {7}}, [][]int{first, second})
		assert.Equal(t, 100, size)
		assert.Zero(t, elapsed)
	})
}

func TestNextBatch_DrainsInputAfterCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	batcher, _ := newBatcher(1, 2)

	first, _ := batcher.NextBatch(ctx)
	second, _ := batcher.NextBatch(ctx)

	assert.Equal(t, []int{1, 2}, first)
	assert.Empty(t, second)
}
