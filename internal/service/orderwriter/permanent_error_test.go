package orderwriter_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/internal/domain"
	"seckill/internal/testenv"
)

// corruptGoods makes every transaction of the sale's attempts fail permanently, until restore is called.
func (s saleFixture) corruptGoods() (restore func()) {
	var skus string
	require.NoError(s.t, s.rawDB.QueryRow("SELECT skus FROM goods WHERE id = ?", s.GoodsID).Scan(&skus))
	setSKUs := func(value string) {
		_, err := s.rawDB.Exec("UPDATE goods SET skus = ? WHERE id = ?", value, s.GoodsID)
		require.NoError(s.t, err)
	}
	setSKUs("{")
	return func() { setSKUs(skus) }
}

func TestWriteEntries_CommitsOtherSalesAfterPermanentError(t *testing.T) {
	f := newFixture(t)
	healthySale, failingSale := f.createSale(t, 1, 1), f.createSale(t, 1, 1)
	healthyEntry, failingEntry := healthySale.reserveUnit("a"), failingSale.reserveUnit("a")
	restoreGoods := failingSale.corruptGoods()
	outcomes, unsubscribe := f.writer.Notifier.Subscribe(failingEntry.Attempts[0].ID)
	defer unsubscribe()

	healthySale.writeEntries(failingEntry, healthyEntry)

	assert.Equal(t, "won", healthySale.getCachedResult(healthyEntry.Attempts[0]))
	assert.Equal(t, "queued", failingSale.getCachedResult(failingEntry.Attempts[0]))
	require.Error(t, (<-outcomes).Err)
	restoreGoods()
	failingSale.flushBacklog(t)
	assert.Equal(t, "won", failingSale.getCachedResult(failingEntry.Attempts[0]))
	failingSale.requireCleanAudit()
}

func TestWriteEntries_CommitsOtherAttemptsOfSaleAfterPermanentError(t *testing.T) {
	s := newFixture(t).createSale(t, 1, maxBacklog)
	_, err := s.rawDB.Exec("INSERT INTO saved_addresses (id, buyer_id, address, chosen_at) VALUES (1, '7', '{', 1)")
	require.NoError(t, err)
	var entries []domain.OutboxEntry
	for i := range 20 {
		entries = append(entries, s.reserveUnit(fmt.Sprint(i)))
	}

	s.writeEntries(entries...)

	assert.Equal(t, "queued", s.getCachedResult(entries[7].Attempts[0]))
	assert.EqualValues(t, 19, s.requireCleanAudit().OrderCount)
}

func TestRecoverStaleEntries_ReadsPastEntriesThatFailPermanently(t *testing.T) {
	f := newFixture(t)
	// These sales share an outbox stream, and have more failing entries than one read of it returns.
	const failingSaleCount = 6
	healthySale := f.createSale(t, 1, 1)
	healthyShard := healthySale.reserveUnit("probe").Shard
	healthySale.flushBacklog(t)
	healthySale.updateSale(newStockMutation(2))
	var failingSales []saleFixture
	for len(failingSales) < failingSaleCount {
		s := f.createSale(t, 1, maxBacklog+1)
		probe := s.reserveUnit("probe")
		s.writeEntries(probe)
		if probe.Shard == healthyShard {
			failingSales = append(failingSales, s)
		}
	}
	var restores []func()
	for _, s := range failingSales {
		for i := range maxBacklog {
			s.reserveUnit(fmt.Sprint(i))
		}
		restores = append(restores, s.corruptGoods())
	}
	attempt := healthySale.reserveUnit("a").Attempts[0]

	testenv.WaitUntil(t, "the attempt behind the failing entries to be won", func() bool {
		require.NoError(t, f.writer.RecoverStaleEntries(t.Context()))
		return healthySale.getCachedResult(attempt) == "won"
	})

	for _, restore := range restores {
		restore()
	}
	require.NoError(t, f.writer.RetryFailedEntries(t.Context()))
	for _, s := range failingSales {
		s.flushBacklog(t)
		assert.EqualValues(t, maxBacklog+1, s.requireCleanAudit().OrderCount)
	}
	healthySale.requireEmptyOutbox()
}

func TestRetryFailedEntries_WritesEntryThatRecoverySkips(t *testing.T) {
	s := newFixture(t).createSale(t, 1, 1)
	attempt := s.reserveUnit("a").Attempts[0]
	restoreGoods := s.corruptGoods()
	outcomes, unsubscribe := s.writer.Notifier.Subscribe(attempt.ID)
	defer unsubscribe()
	testenv.WaitUntil(t, "the recovery of the entry to fail", func() bool {
		require.NoError(t, s.writer.RecoverStaleEntries(t.Context()))
		return len(outcomes) == 1
	})
	restoreGoods()
	require.NoError(t, s.writer.RecoverStaleEntries(t.Context()))
	require.Equal(t, "queued", s.getCachedResult(attempt))

	require.NoError(t, s.writer.RetryFailedEntries(t.Context()))

	assert.Equal(t, "won", s.getCachedResult(attempt))
	s.requireEmptyOutbox()
}
