package account

import (
	"context"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// startWaiters enqueues one waiter per entry of addresses, in order. Each sends its address when it is granted a slot.
func startWaiters(t *testing.T, semaphore *fairSemaphore, addresses ...string) <-chan string {
	grants := make(chan string, len(addresses))
	for _, address := range addresses {
		go func() {
			if err := semaphore.acquireSlot(t.Context(), address); err == nil {
				grants <- address
			}
		}()
		synctest.Wait()
	}
	return grants
}

func TestFairSemaphore_GrantsAddressesInRoundRobinOrder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		semaphore := newFairSemaphore(1)
		grants := startWaiters(t, semaphore, "a", "a", "a", "a", "b", "b", "c")

		for _, expected := range []string{"a", "a", "b", "c", "a", "b", "a"} {
			synctest.Wait()
			require.Len(t, grants, 1)
			assert.Equal(t, expected, <-grants)
			semaphore.releaseSlot()
		}
		assert.Equal(t, 1, semaphore.freeSlotCount)
		assert.Empty(t, semaphore.waiters)
	})
}

func TestFairSemaphore_GrantsEverySlotToSingleAddress(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		assert.Len(t, startWaiters(t, newFairSemaphore(3), "a", "a", "a", "a"), 3)
	})
}

func TestFairSemaphore_RejectsOnlyAddressWithFullQueue(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		semaphore := newFairSemaphore(0)
		for range maxWaitersPerAddress {
			require.NoError(t, semaphore.checkQueueCapacity("a"))
			startWaiters(t, semaphore, "a")
		}

		assert.Equal(t, errAddressQueueFull, semaphore.checkQueueCapacity("a"))
		assert.Equal(t, errAddressQueueFull, semaphore.acquireSlot(t.Context(), "a"))
		grants := startWaiters(t, semaphore, "b")
		semaphore.releaseSlot()
		semaphore.releaseSlot()
		assert.Equal(t, "b", <-grants)
	})
}

func TestFairSemaphore_RemovesWaiterAfterTimeout(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		semaphore := newFairSemaphore(0)
		grants := startWaiters(t, semaphore, "a")
		ctx, cancel := context.WithTimeout(t.Context(), hashQueueTimeout)
		defer cancel()

		assert.Equal(t, errAddressQueueFull, semaphore.acquireSlot(ctx, "a"))
		assert.Equal(t, errHasherBusy, semaphore.acquireSlot(ctx, "b"))

		semaphore.releaseSlot()
		assert.Equal(t, "a", <-grants)
		semaphore.releaseSlot()
		assert.Equal(t, 1, semaphore.freeSlotCount)
	})
}

func TestFairSemaphore_KeepsSlotGrantedBeforeCancellation(t *testing.T) {
	semaphore := newFairSemaphore(0)
	granted, err := semaphore.enqueueWaiter("a")
	require.NoError(t, err)
	semaphore.releaseSlot()

	assert.NoError(t, semaphore.cancelWaiter("a", granted))
}
