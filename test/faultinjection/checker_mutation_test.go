//go:build faultinjection

package faultinjection

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/internal/testenv"
)

// TestChecker_DetectsCorruptedData runs a sale with no fault, then applies one corruption at a time to its database.
func TestChecker_DetectsCorruptedData(t *testing.T) {
	d := startDeployment(t, testenv.NewServiceStores(t), nil)
	s := d.runSale((*saleRun).requireRecovery)
	require.Zero(t, s.history.countFailedRequests())
	for _, node := range s.listNodes() {
		node.Kill()
	}

	const whereOneExpiredOrder = " WHERE status = 'expired' ORDER BY id LIMIT 1"
	for _, corruption := range []struct {
		name, expectedViolation string
		statements              []string
	}{
		{"oversell", "oversell: orders hold", []string{"UPDATE orders SET status = 'paid'" + whereOneExpiredOrder}},
		{"unsold unit", "undersell:", []string{
			"UPDATE orders SET status = 'refund_due' WHERE status = 'paid' LIMIT 1",
			"UPDATE items SET sold = sold - 1, available = available + 1",
		}},
		{"won attempt stored as lost", "was reported as won and is stored as lost", []string{
			"INSERT INTO refusals SELECT sale_id, id, buyer_id, item, quantity, 'sold_out' FROM orders JOIN lots USING (lot_id)" +
				whereOneExpiredOrder,
			"DELETE FROM orders" + whereOneExpiredOrder,
		}},
		{"missing order", "was queued and never decided", []string{"DELETE FROM orders" + whereOneExpiredOrder}},
		{"buyer limit exceeded", "limit:", []string{"UPDATE orders SET buyer_id = 'shop:buyer-0' WHERE status = 'paid' LIMIT 2"}},
		{"early expiry", "expired before its payment deadline", []string{
			"UPDATE orders SET changed_at = (SELECT pay_by - 1 FROM lots WHERE lots.lot_id = orders.lot_id)" + whereOneExpiredOrder,
		}},
		{"missing payment", "payment:", []string{"DELETE FROM payments LIMIT 1"}},
		{"missing event", "event:", []string{"UPDATE orders SET revision = revision + 1 LIMIT 1"}},
	} {
		t.Run(corruption.name, func(t *testing.T) {
			tx, err := s.getDB().Begin()
			require.NoError(t, err)
			defer func() { assert.NoError(t, tx.Rollback()) }()
			for _, statement := range corruption.statements {
				_, err := tx.Exec(statement)
				require.NoError(t, err)
			}
			violations := findViolations(s.history, readDBSnapshot(t, tx, s.sale.ID))
			isDetected := slices.ContainsFunc(violations, func(violation string) bool {
				return strings.Contains(violation, corruption.expectedViolation)
			})
			assert.True(t, isDetected, "expected %q in %q", corruption.expectedViolation, violations)
		})
	}
}
