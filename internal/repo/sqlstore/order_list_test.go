package sqlstore

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/internal/domain"
)

// listOrderFilters returns every combination of the fields of an OrderFilter.
func listOrderFilters() []domain.OrderFilter {
	filters := []domain.OrderFilter{{}}
	for _, setField := range []func(*domain.OrderFilter){
		func(f *domain.OrderFilter) { f.OwnerID = 1 },
		func(f *domain.OrderFilter) { f.SaleID = 2 },
		func(f *domain.OrderFilter) { f.BuyerID = "shop:3" },
		func(f *domain.OrderFilter) { f.Status = domain.OrderStatusPaid },
		func(f *domain.OrderFilter) { f.HasRefundDue = true },
	} {
		for _, filter := range filters {
			setField(&filter)
			filters = append(filters, filter)
		}
	}
	return filters
}

func TestSelectPageIDs_ReadsOnlySelectiveIndexRanges(t *testing.T) {
	db, err := OpenSQLite(t.Context(), filepath.Join(t.TempDir(), "seckill.db"))
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, db.Close()) })
	conn := db.readers.selectPool(t.Context())

	for _, filter := range listOrderFilters() {
		ids, err := NewStores(db).Orders.selectPageIDs(conn, filter, binaryID(domain.MaxAttemptID))
		require.NoError(t, err)
		var steps []struct{ Detail string }
		require.NoError(t, conn.Raw("EXPLAIN QUERY PLAN ?", ids).Find(&steps).Error)
		var plan string
		for _, step := range steps {
			plan += step.Detail + "\n"
		}
		switch {
		case filter.HasRefundDue:
			assert.Regexp(t, `^SEARCH payments .*payments_by_state \(state=\? AND order_id<\?\)\nSEARCH orders .*\(id=\?\)\n$`, plan, filter)
		case filter.BuyerID != "":
			assert.Regexp(t, `^SEARCH orders .*orders_by_buyer \(buyer_id=\?\)`, plan, filter)
		default:
			assert.Regexp(t, `SEARCH orders USING COVERING INDEX .* AND status=\? AND id<\?\)`, plan, filter)
		}
	}
}
