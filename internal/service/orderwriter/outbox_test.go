package orderwriter_test

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/internal/domain"
	"seckill/internal/job"
	"seckill/internal/service/orderwriter"
	"seckill/internal/testenv"
)

func TestRecoverStaleEntries_WritesEntryWhosePublishFailed(t *testing.T) {
	s := newFixture(t).createSale(t, 1, 1)
	entry := s.reserveUnit("a")
	accepted := make(chan domain.OutboxEntry, 1)
	accepted <- entry
	close(accepted)
	failPublish := func(context.Context, []domain.OutboxEntry) error { return errors.New("no publisher confirm") }
	orderwriter.RelayEntries(t.Context(), accepted, failPublish, &s.writer.Notifier, job.NewReporter("relay_attempts"))
	require.Equal(t, "queued", s.getCachedResult(entry.Attempts[0]))

	testenv.WaitUntil(t, "the outbox entry to become stale", func() bool {
		hasStaleEntries, err := s.writer.HasStaleEntries(t.Context())
		require.NoError(t, err)
		return hasStaleEntries
	})
	testenv.WaitUntil(t, "the attempt to be won", func() bool {
		require.NoError(t, s.writer.RecoverStaleEntries(t.Context()))
		return s.getCachedResult(entry.Attempts[0]) == "won"
	})

	s.requireEmptyOutbox()
	s.requireCleanAudit()
}

func TestFlushOutbox_AppliesDecisionThatWasOnlyCommitted(t *testing.T) {
	s := newFixture(t).createSale(t, 1, 2)
	attempt := s.reserveUnit("a").Attempts[0]
	s.commitAttempts(s.redis.Clock.Now(), attempt)

	s.flushBacklog(t)

	assert.Equal(t, "won", s.getCachedResult(attempt))
	assert.EqualValues(t, 1, s.requireCleanAudit().CountRemainingUnits(0))
}

func TestReserveInventory_IsUnavailableUntilFullBacklogIsWritten(t *testing.T) {
	s := newFixture(t).createSale(t, 1, 2*maxBacklog)
	for i := range maxBacklog {
		s.reserveUnit(fmt.Sprint(i))
	}
	excessAttempt := s.newAttempt("excess", 0, 1)
	_, errorCode := s.reserveInventory(excessAttempt)
	require.Equal(t, domain.CodeUnavailable, errorCode)

	s.flushBacklog(t)

	result, err := s.redis.Inventory.ReserveInventory(s.Sale, excessAttempt)
	require.NoError(t, err, "the rejected reservation must not consume the purchase token")
	assert.Equal(t, domain.AttemptStatusQueued, result.Status)
}

// createMultiSaleEntry reserves a unit of both sales concurrently, until one script call handles both reservations.
func createMultiSaleEntry(t *testing.T, saleA, saleB saleFixture) (entry domain.OutboxEntry) {
	accepted := saleA.redis.Outbox.AcceptedEntries()
	testenv.WaitUntil(t, "an outbox entry with two sales", func() bool {
		var reservations []func()
		for _, s := range []saleFixture{saleA, saleB} {
			attempt := s.newAttempt(rand.Text(), 0, 1)
			require.NoError(t, s.redis.Inventory.IssuePurchaseToken(s.Sale, attempt.BuyerID, attempt.ID, ""))
			reservations = append(reservations, func() {
				_, err := s.redis.Inventory.ReserveInventory(s.Sale, attempt)
				assert.NoError(t, err)
			})
		}
		testenv.RunConcurrently(t, reservations...)
		entry = <-accepted
		if len(entry.Attempts) == 2 {
			return true
		}
		saleA.writeEntries(entry, <-accepted)
		return false
	})
	return entry
}

func TestMultiSaleEntry_IsAppliedToBothSalesAndRemovedFromOutbox(t *testing.T) {
	for name, writeEntry := range map[string]func(*testing.T, saleFixture, domain.OutboxEntry){
		"relayed":   func(_ *testing.T, s saleFixture, entry domain.OutboxEntry) { s.writeEntries(entry) },
		"recovered": func(t *testing.T, s saleFixture, _ domain.OutboxEntry) { s.flushBacklog(t) },
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			saleA := f.createSale(t, 1, 100_000)
			saleB := f.createSale(t, 1, 100_000)
			entry := createMultiSaleEntry(t, saleA, saleB)

			writeEntry(t, saleA, entry)

			salesByID := map[domain.ID]saleFixture{saleA.ID: saleA, saleB.ID: saleB}
			for _, attempt := range entry.Attempts {
				s := salesByID[attempt.SaleID]
				assert.Equal(t, "won", s.getCachedResult(attempt))
				assert.Zero(t, s.requireCleanAudit().Cached.Backlog)
			}
			saleA.requireEmptyOutbox()
		})
	}
}
