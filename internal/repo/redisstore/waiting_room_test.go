package redisstore_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/internal/domain"
	"seckill/internal/repo/redisstore"
)

const (
	admissionDuration = time.Minute
	claimTimeout      = 20 * time.Second

	admitted = domain.EntryStateAdmitted
	waiting  = domain.EntryStateWaiting
	missed   = domain.EntryStateMissed
)

type entryStates = []domain.EntryState

// waitingRoomFixture is a sale at its start, with a limit of 2. Buyers are named by their ranks.
type waitingRoomFixture struct {
	*saleFixture
	log domain.QueueLogPosition
}

func newWaitingRoomFixture(t *testing.T, stock, rankCount int64) waitingRoomFixture {
	f := newSaleFixture(t, stock, domain.Sale{
		AdmissionMode: domain.AdmissionModeQueue, AdmissionSeconds: int(admissionDuration.Seconds()), Seed: []byte("seed"),
	})
	f.updateSale(func(sale *domain.Sale) { sale.LimitPerBuyer = 2 })
	f.advanceClock(time.Hour)
	return waitingRoomFixture{f, domain.QueueLogPosition{Sequence: 1, RankCount: rankCount, JoinedCount: rankCount}}
}

func getBuyerID(rank int64) string { return fmt.Sprint("buyer-", rank) }

func (f waitingRoomFixture) newEntryRequest(rank int64) redisstore.EntryRequest {
	buyerID := getBuyerID(rank)
	return redisstore.EntryRequest{SaleID: f.sale.ID, Log: f.log, BuyerID: buyerID, Hash: f.sale.ComputeLotteryHash(buyerID), Rank: rank}
}

func (f waitingRoomFixture) pollRank(rank int64) domain.QueuePoll {
	poll, err := f.WaitingRoom.PollEntry(f.newEntryRequest(rank))
	require.NoError(f.t, err)
	return poll
}

// pollStates returns the state of each rank. It polls in reverse order, so that request order differs from queue order.
func (f waitingRoomFixture) pollStates(ranks ...int64) entryStates {
	states := make(entryStates, len(ranks))
	for i, rank := range slices.Backward(ranks) {
		states[i] = f.pollRank(rank).State
	}
	return states
}

func (f waitingRoomFixture) advanceFront() domain.QueueFront {
	for {
		front, hasMoreWork, err := f.WaitingRoom.AdvanceFront(f.sale.ID, f.log)
		require.NoError(f.t, err)
		if !hasMoreWork {
			return front
		}
	}
}

// runFor lets duration pass without an outage, and polls for ranks each second.
func (f waitingRoomFixture) runFor(duration time.Duration, ranks ...int64) {
	for range int(duration.Seconds()) {
		f.advanceClock(time.Second)
		f.advanceFront()
		f.pollStates(ranks...)
	}
}

func (f waitingRoomFixture) addStock(units int64) {
	f.updateSale(func(sale *domain.Sale) { sale.Items[0].Available += units })
}

func (f waitingRoomFixture) reserveUnits(rank, quantity int64) domain.Attempt {
	attempt := f.mustIssueToken(getBuyerID(rank))
	attempt.Quantity = quantity
	require.Empty(f.t, f.reserveInventory(attempt))
	return attempt
}

func TestPollEntry_ExpiredAdmissionAdmitsNextBuyerAndInvalidatesToken(t *testing.T) {
	f := newWaitingRoomFixture(t, 1, 3)
	require.Equal(t, entryStates{admitted, waiting, waiting}, f.pollStates(1, 2, 3))
	f.runFor(admissionDuration-time.Second, 2, 3)
	lateAttempt := f.mustIssueToken(getBuyerID(1))

	f.advanceClock(time.Second)

	assert.Equal(t, domain.CodeNotAdmitted, f.reserveInventory(lateAttempt))
	assert.Equal(t, entryStates{missed, admitted, waiting}, f.pollStates(1, 2, 3))
}

func TestPollEntry_PassesOverAbsentBuyersAndKeepsTheirRanks(t *testing.T) {
	f := newWaitingRoomFixture(t, 1, 40)
	f.advanceFront()
	f.runFor(claimTimeout-time.Second, 39, 40)
	require.Equal(t, entryStates{waiting, waiting}, f.pollStates(39, 40))

	f.runFor(time.Second)
	assert.Equal(t, entryStates{admitted, waiting}, f.pollStates(39, 40))

	assert.EqualValues(t, 1, f.pollRank(6).Position)
	f.addStock(1)
	assert.Equal(t, entryStates{admitted, waiting}, f.pollStates(6, 40))
}

func TestAdvanceFront_NeverStartsAdmission(t *testing.T) {
	f := newWaitingRoomFixture(t, 1, 2)
	require.Equal(t, entryStates{admitted, waiting}, f.pollStates(1, 2))

	f.runFor(3 * admissionDuration)

	poll := f.pollRank(2)
	assert.Equal(t, admitted, poll.State)
	assert.Equal(t, f.now.Add(admissionDuration), poll.AdmissionEndsAt)
}

func TestPollEntry_ReturnsAdmissionToQueueWhenStockRunsOut(t *testing.T) {
	f := newWaitingRoomFixture(t, 2, 3)
	require.Equal(t, entryStates{admitted, admitted, waiting}, f.pollStates(1, 2, 3))
	f.reserveUnits(1, 2)

	f.runFor(2*admissionDuration, 3)
	assert.EqualValues(t, 2, f.pollRank(3).Position)
	f.addStock(1)

	assert.Equal(t, entryStates{admitted, waiting}, f.pollStates(2, 3))
}

func TestPollEntry_RestartsAdmissionsAfterInterruption(t *testing.T) {
	for name, interrupt := range map[string]func(waitingRoomFixture){
		"Outage": func(f waitingRoomFixture) { f.advanceClock(10 * admissionDuration) },
		"Pause": func(f waitingRoomFixture) {
			f.updateSale(func(sale *domain.Sale) { sale.Paused = true })
			f.runFor(2 * admissionDuration)
			f.updateSale(func(sale *domain.Sale) { sale.Paused = false })
		},
		"FullBacklog": func(f waitingRoomFixture) {
			f.server.HSet(saleStateKey, "counts", "[1,100,0,0]")
			f.runFor(2 * admissionDuration)
			f.server.HSet(saleStateKey, "counts", "[1,0,0,0]")
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newWaitingRoomFixture(t, 2, 3)
			require.Equal(t, entryStates{admitted, waiting}, f.pollStates(1, 3))

			interrupt(f)

			f.mustIssueToken(getBuyerID(1))
			assert.Equal(t, f.now.Add(admissionDuration), f.pollRank(1).AdmissionEndsAt)
			assert.Equal(t, entryStates{admitted, waiting}, f.pollStates(2, 3), "rank 2 must keep its claim")
		})
	}
}

func TestPollEntry_AdmitsNobodyWhilePaused(t *testing.T) {
	f := newWaitingRoomFixture(t, 1, 1)
	f.updateSale(func(sale *domain.Sale) { sale.Paused = true })

	assert.Equal(t, entryStates{waiting}, f.pollStates(1))
}

func TestPollEntry_KeepsRankWhenDatabaseRejectsAttempt(t *testing.T) {
	f := newWaitingRoomFixture(t, 1, 2)
	f.pollStates(1, 2)
	attempt := f.reserveUnits(1, 1)
	require.Equal(t, entryStates{domain.EntryStateConsumed}, f.pollStates(1))

	decision := domain.Decision{ID: attempt.ID, SaleID: f.sale.ID, BuyerID: attempt.BuyerID, Quantity: 1, Reason: domain.CodeSoldOut}
	require.NoError(t, f.Inventory.ApplyDecisions(t.Context(), []domain.Decision{decision}, nil))

	assert.Equal(t, admitted, f.pollRank(1).State)
}

func TestPollEntry_DetectsEvictedKey(t *testing.T) {
	for _, suffix := range []string{"line", "claim_ends", "places", "turns"} {
		t.Run(suffix, func(t *testing.T) {
			f := newWaitingRoomFixture(t, 1, 2)
			f.pollStates(1, 2)

			require.True(t, f.server.Del(shardPrefix+"1:"+suffix))

			_, err := f.WaitingRoom.PollEntry(f.newEntryRequest(2))
			assert.Equal(t, domain.CodeUnavailable, f.getErrorCode(err))
			state, err := f.Inventory.GetSaleState(t.Context(), f.sale.ID)
			require.NoError(t, err)
			assert.False(t, state.Ready)
		})
	}
}

// The clients that follow the protocol are as slow as it allows: each sees the progress two seconds old, and then waits
// for the longest poll interval. The constant poller has the rank after them.
func TestPollEntry_ConstantPollerNeverOvertakesClientThatFollowsProtocol(t *testing.T) {
	const reactionTime = 2*time.Second + admissionDuration/4
	for name, test := range map[string]struct {
		followerRank int64
		prepare      func(waitingRoomFixture)
	}{
		"AtStart":            {1, func(waitingRoomFixture) {}},
		"BehindAbsentBuyers": {2500, func(waitingRoomFixture) {}},
		"AfterRestock": {300, func(f waitingRoomFixture) {
			f.addStock(-1)
			f.runFor(3*claimTimeout, 301)
			f.addStock(300)
		}},
	} {
		t.Run(name, func(t *testing.T) {
			pollerRank := test.followerRank + 1
			f := newWaitingRoomFixture(t, 1, pollerRank)
			test.prepare(f)
			checkAtRank := domain.QueueStatus{Rank: test.followerRank}.GetCheckAtRank()
			var nextPollAt domain.Timestamp

			for range 5 * time.Minute / time.Second {
				if front := f.advanceFront(); nextPollAt == 0 && front.AdmittedRank >= checkAtRank {
					nextPollAt = f.now.Add(reactionTime)
				}
				require.Equal(t, waiting, f.pollRank(pollerRank).State)
				if nextPollAt != 0 && f.now >= nextPollAt {
					if f.pollRank(test.followerRank).State == admitted {
						return
					}
					nextPollAt = f.now.Add(admissionDuration / 4)
				}
				f.advanceClock(time.Second)
			}
			assert.Fail(t, "the client that follows the protocol was never admitted")
		})
	}
}
