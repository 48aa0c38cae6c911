package orderwriter_test

import (
	"crypto/rand"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/internal/domain"
)

func TestRebuild_SaleIsUnavailableUntilRedisHasEveryDecision(t *testing.T) {
	s := newFixture(t).createSale(t, 1, 2)
	s.writeEntries(s.reserveUnit("a"))
	s.deleteCache()
	rebuildToken, err := s.redis.Inventory.BeginRebuild(t.Context(), s.Sale)
	require.NoError(t, err)

	isReady, err := s.redis.Inventory.CompleteRebuild(t.Context(), s.ID, rebuildToken, 1)

	require.NoError(t, err)
	assert.False(t, isReady)
	_, errorCode := s.reserveInventory(s.newAttempt("b", 0, 1))
	assert.Equal(t, domain.CodeUnavailable, errorCode)
	s.reconcileSales()
	_, errorCode = s.reserveInventory(s.newAttempt("a", 0, 1))
	assert.Equal(t, domain.CodeLimitReached, errorCode)
	assert.EqualValues(t, 1, s.requireCleanAudit().CountRemainingUnits(0))
}

func TestRebuild_UnitReservedBeforeAndAfterIsSoldOnce(t *testing.T) {
	s := newFixture(t).createSale(t, 1, 1)
	entryBefore := s.reserveUnit("a")
	s.deleteCache()
	s.rebuildCache()
	entryAfter := s.reserveUnit("b")

	s.writeEntries(entryBefore, entryAfter)

	assert.Equal(t, "won", s.getCachedResult(entryBefore.Attempts[0]))
	assert.Equal(t, "lost sold_out", s.getCachedResult(entryAfter.Attempts[0]))
	s.requireCleanAudit()
}

func TestReconcileSales_SyncsMissedUpdateAndStaleVersionIsIgnored(t *testing.T) {
	s := newFixture(t).createSale(t, 1, 0)
	staleVersion := s.updateStoredSale(newStockMutation(1))
	s.updateStoredSale(newStockMutation(3))

	s.reconcileSales()
	s.inventory.SyncSales(t.Context(), staleVersion)

	assert.EqualValues(t, 3, s.requireCleanAudit().CountRemainingUnits(0))
}

func TestReserveInventory_ChecksSaleStateInRedisDespiteStaleArgument(t *testing.T) {
	f := newFixture(t)
	for expectedCode, mutate := range map[domain.ErrorCode]func(*domain.Sale){
		domain.CodeEnded:      func(sale *domain.Sale) { sale.EndsAt = sale.StartsAt + 1 },
		domain.CodeNotStarted: func(sale *domain.Sale) { sale.StartsAt = 2 * f.redis.Clock.Now() },
		domain.CodePaused:     func(sale *domain.Sale) { sale.Paused = true },
	} {
		s := f.createSale(t, 1, 1)
		attempt := s.newAttempt("a", 0, 1)
		require.NoError(t, s.redis.Inventory.IssuePurchaseToken(s.Sale, "a", attempt.ID, ""))
		s.updateSale(func(sale *domain.Sale) error {
			mutate(sale)
			return nil
		})

		_, err := s.redis.Inventory.ReserveInventory(s.Sale, attempt)

		assert.Equal(t, expectedCode, domain.GetErrorCode(err))
	}
}

func TestReconcileSales_RestoresMissingDecisionWhileOthersAreWritten(t *testing.T) {
	s := newFixture(t).createSale(t, 1, 1)
	missingAttempt := s.newAttempt("a", 0, 1)
	s.commitAttempts(s.redis.Clock.Now(), missingAttempt)
	writeOtherAttempt := func() { s.writeEntries(newUnreservedEntry(s.newAttempt(rand.Text(), 0, 1))) }

	// The first run records the decision count that the second expects in Redis.
	for range 2 {
		writeOtherAttempt()
		require.NoError(t, s.reconciler.ReconcileSales(t.Context()))
		writeOtherAttempt()
	}
	s.reconciler.WaitForRepairs()

	assert.Equal(t, "won", s.getCachedResult(missingAttempt))
	assert.Zero(t, s.requireCleanAudit().CountRemainingUnits(0))
}
