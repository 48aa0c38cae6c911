//go:build faultinjection

package faultinjection

import (
	"database/sql"
	"testing"
	"time"
	"uuid"

	"github.com/stretchr/testify/require"
)

// A dbSnapshot holds the rows of one sale, read with plain SQL.
type dbSnapshot struct {
	item             itemRow
	orders           map[string]orderRow // by order id
	rejectedAttempts map[string]bool     // by attempt id
	paymentCounts    map[string]int      // by order id
}

type itemRow struct{ total, available, held, sold int }

type orderRow struct {
	buyerID, status                       string
	quantity, revision                    int
	createdAt, paymentDeadline, changedAt time.Time
}

// A querier is a *sql.DB or a *sql.Tx.
type querier interface {
	Query(query string, args ...any) (*sql.Rows, error)
}

func readDBSnapshot(t *testing.T, db querier, saleID string) dbSnapshot {
	snapshot := dbSnapshot{orders: map[string]orderRow{}, rejectedAttempts: map[string]bool{}, paymentCounts: map[string]int{}}
	forEachRow := func(query string, scanRow func(*sql.Rows)) {
		rows, err := db.Query(query+" WHERE sale_id = ?", saleID)
		require.NoError(t, err)
		defer rows.Close()
		for rows.Next() {
			scanRow(rows)
		}
		require.NoError(t, rows.Err())
	}

	forEachRow("SELECT total, available, held, sold FROM items", func(rows *sql.Rows) {
		item := &snapshot.item
		require.NoError(t, rows.Scan(&item.total, &item.available, &item.held, &item.sold))
	})
	const selectOrders = `SELECT id, buyer_id, status, quantity, revision, created_at, pay_by, COALESCE(changed_at, 0)
		FROM orders JOIN lots USING (lot_id)`
	forEachRow(selectOrders, func(rows *sql.Rows) {
		var order orderRow
		var createdAtMs, paymentDeadlineMs, changedAtMs int64
		orderID := scanRowWithID(t, rows,
			&order.buyerID, &order.status, &order.quantity, &order.revision, &createdAtMs, &paymentDeadlineMs, &changedAtMs)
		order.createdAt = time.UnixMilli(createdAtMs)
		order.paymentDeadline = time.UnixMilli(paymentDeadlineMs)
		order.changedAt = time.UnixMilli(changedAtMs)
		snapshot.orders[orderID] = order
	})
	forEachRow("SELECT id FROM refusals", func(rows *sql.Rows) {
		attemptID := scanRowWithID(t, rows)
		snapshot.rejectedAttempts[attemptID] = true
	})
	forEachRow("SELECT order_id FROM payments JOIN orders ON id = order_id", func(rows *sql.Rows) {
		orderID := scanRowWithID(t, rows)
		snapshot.paymentCounts[orderID]++
	})
	return snapshot
}

// scanRowWithID returns the first column, a binary UUID, as text, and scans the other columns into destinations.
func scanRowWithID(t *testing.T, rows *sql.Rows, destinations ...any) string {
	var idBytes []byte
	require.NoError(t, rows.Scan(append([]any{&idBytes}, destinations...)...))
	return uuid.UUID(idBytes).String()
}

// countUnits sums the quantities of the orders that have status.
func (s dbSnapshot) countUnits(status string) (unitCount int) {
	for _, order := range s.orders {
		if order.status == status {
			unitCount += order.quantity
		}
	}
	return unitCount
}
