package redisstore_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/internal/domain"
	"seckill/internal/repo/redisstore"
)

// Nodes of different versions share one Redis, so the literals in this file must not change.
const (
	shardPrefix  = "seckill:test:{1}:"
	saleStateKey = shardPrefix + "1:sale"
)

func (f *saleFixture) getStreamValues(key string) [][]string {
	entries, err := f.server.Stream(key)
	require.NoError(f.t, err)
	values := make([][]string, len(entries))
	for i, entry := range entries {
		values[i] = entry.Values
	}
	return values
}

func TestStoredFormat_Purchase(t *testing.T) {
	f := newSaleFixture(t, 5, domain.Sale{Captcha: true, StateVersion: 7, ConfigVersion: 3, EndsAt: saleStartsAt + 9000})
	f.advanceClock(time.Hour)
	assert.JSONEq(t, `[7,3,4000000000000,4000000009000,0,1,1,0,0,5,0]`, f.server.HGet(saleStateKey, "terms"))

	_, err := f.Inventory.StoreCaptchaAnswer(f.sale, "a", "42")
	require.NoError(t, err)
	assert.Equal(t, "4000000300000 42", f.server.HGet(shardPrefix+"1:captchas", "a"))

	attempt, code := f.issueToken("a", "42")
	require.Empty(t, code)
	token := attempt.ID.Hex()
	assert.Equal(t, token, f.server.HGet(saleStateKey, "a"))

	require.Empty(t, f.reserveInventory(attempt))
	assert.Equal(t, " 1 "+token+" queued 1 1", f.server.HGet(saleStateKey, "a"))
	assert.JSONEq(t, `[1,1,1,1]`, f.server.HGet(saleStateKey, "counts"))
	assert.Equal(t, [][]string{{"attempts", `["1","a","` + token + `","1","1","web"]`}}, f.getStreamValues(shardPrefix+"outbox"))
	entries, err := f.Outbox.ReadEntries(t.Context(), redisstore.NewStreamCursor(0, f.now))
	require.NoError(t, err)
	require.Len(t, entries, 1)
	assert.Equal(t, []domain.Attempt{attempt}, entries[0].Attempts)

	laterID := domain.NewAttemptID(f.now + 1)
	require.NoError(t, f.Inventory.ApplyDecisions(t.Context(), []domain.Decision{
		{ID: attempt.ID, SaleID: 1, BuyerID: "a", Quantity: 1},
		{ID: laterID, SaleID: 1, BuyerID: "a", Quantity: 1, Reason: domain.CodeLimitReached, SaleDecisionCount: 3},
	}, entries))
	assert.Equal(t, " 1 "+laterID.Hex()+" lost limit_reached", f.server.HGet(saleStateKey, "a"))
	assert.Equal(t, "won", f.server.HGet(saleStateKey, token+"a"))
	assert.JSONEq(t, `[1,0,1,0]`, f.server.HGet(saleStateKey, "counts"))
	assert.JSONEq(t, `{"token":"`+f.rebuildToken+`","settled":2,"heard":3,"whole":0}`, f.server.HGet(saleStateKey, "tally"))
	assert.Empty(t, f.getStreamValues(shardPrefix+"outbox"))
}

func TestStoredFormat_WaitingRoom(t *testing.T) {
	f := newWaitingRoomFixture(t, 1, 3)
	getMemberKey := func(rank int64) string { return f.newEntryRequest(rank).Hash.MemberKey() }
	getScore := func(suffix, member string) domain.Timestamp {
		score, err := f.server.ZScore(shardPrefix+"1:"+suffix, member)
		require.NoError(t, err)
		return domain.Timestamp(score)
	}
	f.pollStates(1)
	f.runFor(admissionDuration, 2, 3)

	assert.Equal(t, "m1", f.server.HGet(shardPrefix+"1:places", getMemberKey(1)))
	assert.Equal(t, "t2", f.server.HGet(shardPrefix+"1:places", getMemberKey(2)))
	assert.Equal(t, f.now.Add(admissionDuration), getScore("turns", getMemberKey(2)))
	assert.EqualValues(t, 3, getScore("line", "3"))
	assert.Equal(t, f.now.Add(claimTimeout), getScore("claim_ends", "3"))
	assert.Contains(t, f.getStreamValues(shardPrefix+"journal"), []string{"sale", "1", "records", "m:" + getMemberKey(1) + ":1"})

	require.Empty(t, f.reserveInventory(f.mustIssueToken(getBuyerID(2))))
	assert.Equal(t, "u2", f.server.HGet(shardPrefix+"1:places", getMemberKey(2)))
	assert.JSONEq(t, `{"token":"`+f.rebuildToken+`","settled":0,"heard":0,"whole":0,
		"joined":3,"turns":0,"bought":1,"missed":1,"turnsLastUntil":4000000120000,
		"front":{"log_sequence":1,"rank_count":3,"announced_rank":3,"admitted_rank":2,"claim_count":1,"entry_count":2,
			"lapsed_count":0,"min_claim_end":4000000020000,"advanced_at":4000000060000}}`,
		f.server.HGet(saleStateKey, "tally"))
}

func TestStoredFormat_SaleCounters(t *testing.T) {
	const counters = `{"token":"T","settled":1,"heard":2,"whole":3,"joined":4,"turns":5,"bought":6,"missed":7,
		"front":{"claim_count":8},"turnsLastUntil":9,"keyOfLaterVersion":10}`
	f := newWaitingRoomFixture(t, 20, 0)
	f.server.HSet(saleStateKey, "tally", counters, "counts", "[1,11,13,12]")

	f.updateSale(func(*domain.Sale) {}) // decodes and encodes the counters in Lua

	assert.JSONEq(t, counters, f.server.HGet(saleStateKey, "tally"))
	state, err := f.Inventory.GetSaleState(t.Context(), f.sale.ID)
	require.NoError(t, err)
	assert.Equal(t, f.sale.BuildConfig(), state.SaleConfig)
	assert.Equal(t, domain.SaleCounters{
		AppliedCount: 1, SyncedDecisionCount: 3, JoinedCount: 4, AdmittedCount: 5, BoughtCount: 6, MissedCount: 7,
		Ready: true, Backlog: 11, Reserved: []int64{13}, Queued: []int64{12},
	}, state.SaleCounters)
}

func TestStoredFormat_RateLimit(t *testing.T) {
	f := newSaleFixture(t, 1, domain.Sale{})
	f.advanceClock(time.Hour)
	require.NoError(t, f.RateLimiter.CheckRateLimit("createPath", "a", 2, window))
	require.NoError(t, f.RateLimiter.CheckRateLimit("createPath", "a", 2, window))
	f.advanceClock(window)
	require.NoError(t, f.RateLimiter.CheckRateLimit("createPath", "a", 2, window))

	assert.Equal(t, "4000000005000 2", f.server.HGet("seckill:test:{0}:limit:createPath:older", "a"))
	assert.Equal(t, "4000000010000 1", f.server.HGet("seckill:test:{0}:limit:createPath:recent", "a"))
}

func TestStoredFormat_Lock(t *testing.T) {
	f := newSaleFixture(t, 1, domain.Sale{})
	var keysWhileLocked []string

	err := f.Locker.RunIfLockAcquired(t.Context(), "rescue", func(context.Context) error {
		keysWhileLocked = f.server.Keys()
		return nil
	})

	require.NoError(t, err)
	assert.Contains(t, keysWhileLocked, "seckill:test:lock:rescue")
}
