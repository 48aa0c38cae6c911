package account

import (
	"context"
	"slices"
	"sync"
	"time"

	"seckill/internal/domain"
)

// maxWaitersPerAddress admits a burst from many clients behind one NAT address. One slot hashes this many passwords
// within hashQueueTimeout.
const maxWaitersPerAddress = 100

var (
	errAddressQueueFull = domain.NewRateLimitError(time.Second)
	errHasherBusy       = domain.NewError(domain.CodeUnavailable, "too many logins are in progress; try again shortly")
)

// fairSemaphore grants its slots to the waiting client addresses in round-robin order, and first come, first served
// within an address. An address gets every slot while no other address waits.
type fairSemaphore struct {
	mu            sync.Mutex
	freeSlotCount int
	// waiters has a non-empty queue for each entry of addresses. Closing a channel grants a slot to its waiter.
	waiters   map[string][]chan struct{}
	addresses []string // in the order of their next grant
}

func newFairSemaphore(slotCount int) *fairSemaphore {
	return &fairSemaphore{freeSlotCount: slotCount, waiters: map[string][]chan struct{}{}}
}

// checkQueueCapacity returns the error with which acquireSlot would reject address without waiting, or nil.
func (s *fairSemaphore) checkQueueCapacity(address string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.waiters[address]) >= maxWaitersPerAddress {
		return errAddressQueueFull
	}
	return nil
}

// acquireSlot waits for a slot until ctx ends. If it returns nil, the caller must call releaseSlot.
func (s *fairSemaphore) acquireSlot(ctx context.Context, address string) error {
	granted, err := s.enqueueWaiter(address)
	if err != nil {
		return err
	}
	select {
	case <-granted:
		return nil
	case <-ctx.Done():
		return s.cancelWaiter(address, granted)
	}
}

func (s *fairSemaphore) enqueueWaiter(address string) (granted chan struct{}, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	queue := s.waiters[address]
	if len(queue) >= maxWaitersPerAddress {
		return nil, errAddressQueueFull
	}
	granted = make(chan struct{})
	if s.freeSlotCount > 0 {
		s.freeSlotCount--
		close(granted)
		return granted, nil
	}
	if len(queue) == 0 {
		s.addresses = append(s.addresses, address)
	}
	s.waiters[address] = append(queue, granted)
	return granted, nil
}

// cancelWaiter returns nil if the waiter has been granted a slot in the meantime. Otherwise it removes the waiter, and
// returns a rate-limit error if address has other waiters, since the address then exceeds its share.
func (s *fairSemaphore) cancelWaiter(address string, granted chan struct{}) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	queue := s.waiters[address]
	if !slices.Contains(queue, granted) {
		return nil
	}
	if len(queue) > 1 {
		s.waiters[address] = slices.DeleteFunc(queue, func(waiter chan struct{}) bool { return waiter == granted })
		return errAddressQueueFull
	}
	delete(s.waiters, address)
	s.addresses = slices.DeleteFunc(s.addresses, func(other string) bool { return other == address })
	return errHasherBusy
}

func (s *fairSemaphore) releaseSlot() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.addresses) == 0 {
		s.freeSlotCount++
		return
	}
	address := s.addresses[0]
	s.addresses = s.addresses[1:]
	queue := s.waiters[address]
	close(queue[0])
	if len(queue) == 1 {
		delete(s.waiters, address)
		return
	}
	s.waiters[address] = queue[1:]
	s.addresses = append(s.addresses, address)
}
