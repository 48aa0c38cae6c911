package orderwriter_test

import (
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/internal/domain"
	"seckill/internal/metrics"
)

func (s saleFixture) applyOrderChange(attempt domain.Attempt, change domain.OrderChange) {
	require.NoError(s.t, s.newOrderService(s.redis.Clock.Now()).UpdateOrders(s.ctx, listAttemptIDs(attempt), change))
}

var cancelOrder = domain.NewStatusTransition(domain.OrderStatusCancelled)

func TestWriteEntries_RejectsQueuedRetryAfterLatePayment(t *testing.T) {
	s := newFixture(t).createSale(t, 1, 5)
	first := s.reserveUnit("a")
	s.writeEntries(first)
	s.applyOrderChange(first.Attempts[0], cancelOrder)
	retry := s.reserveUnit("a")

	s.applyOrderChange(first.Attempts[0], domain.RecordPayment("late", unitPrice, "CNY"))
	s.writeEntries(retry)

	assert.Equal(t, "lost limit_reached", s.getCachedResult(retry.Attempts[0]))
	s.requireCleanAudit()
}

func TestReserveInventory_AllowsRetryByStatusAndRevisionIfReleaseTimeIsNull(t *testing.T) {
	f := newFixture(t)
	for _, stored := range []struct {
		status       string
		revision     int
		restocked    bool
		expectedCode domain.ErrorCode
	}{
		{"cancelled", 2, false, ""},
		{"expired", 2, false, ""},
		{"refund_due", 3, false, ""},
		{"refunded", 4, true, ""},
		{"refunded", 3, true, domain.CodeLimitReached},
		{"paid", 3, false, domain.CodeLimitReached},
	} {
		s := f.createSale(t, 1, 5)
		s.writeEntries(s.reserveUnit("a"))
		const update = "UPDATE orders SET status = ?, revision = ?, restocked = ?, changed_at = 1 WHERE sale_id = ?"
		_, err := s.rawDB.Exec(update, stored.status, stored.revision, stored.restocked, s.ID)
		require.NoError(t, err)

		_, errorCode := s.reserveInventory(s.newAttempt("a", 0, 1))

		assert.Equal(t, stored.expectedCode, errorCode, "%+v", stored)
	}
}

func TestAuditSale_ReportsBuyerWhoseCountedOrdersExceedLimit(t *testing.T) {
	s := newFixture(t).createSale(t, 1, 5)
	entries := []domain.OutboxEntry{s.reserveUnit("a"), s.reserveUnit("b"), s.reserveUnit("c")}
	s.writeEntries(entries...)
	s.applyOrderChange(entries[0].Attempts[0], cancelOrder)
	s.applyOrderChange(entries[1].Attempts[0], cancelOrder)
	_, err := s.rawDB.Exec("UPDATE orders SET buyer_id = 'a'")
	require.NoError(t, err)

	report, err := s.inventory.AuditDatabase(t.Context(), s.ID)

	require.NoError(t, err)
	assert.Equal(t, []string{"1 buyers have more than the limit"}, report.Discrepancies)
}

func countDecisionReads(t *testing.T) uint64 {
	registry := prometheus.NewRegistry()
	registry.MustRegister(metrics.BatchSize.WithLabelValues("decision_read").(prometheus.Collector))
	families, err := registry.Gather()
	require.NoError(t, err)
	return families[0].GetMetric()[0].GetHistogram().GetSampleCount()
}

func TestReserveInventory_QueriesDatabaseOncePerSecondForBuyerAtLimit(t *testing.T) {
	s := newFixture(t).createSale(t, 1, 5)
	s.writeEntries(s.reserveUnit("a"))
	initialCount := countDecisionReads(t)
	startedAt := time.Now()

	for range 100 {
		_, errorCode := s.reserveInventory(s.newAttempt("a", 0, 1))
		require.Equal(t, domain.CodeLimitReached, errorCode)
	}

	assert.LessOrEqual(t, countDecisionReads(t)-initialCount, 1+uint64(time.Since(startedAt).Seconds()))
}
