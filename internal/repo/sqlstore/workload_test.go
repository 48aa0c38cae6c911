package sqlstore

import (
	"context"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/internal/domain"
)

func TestWithWorkload_IsolatesConnections(t *testing.T) {
	db, err := OpenSQLite(t.Context(), filepath.Join(t.TempDir(), "seckill.db"))
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, db.Close()) })
	browsingPool, err := db.readers[WorkloadBrowsing].DB()
	require.NoError(t, err)
	for range sqliteReaderPoolSizes[WorkloadBrowsing] {
		conn, err := browsingPool.Conn(t.Context())
		require.NoError(t, err)
		t.Cleanup(func() { assert.NoError(t, conn.Close()) })
	}

	for workload := range workloadCount {
		_, err := NewStores(db).Goods.ListGoods(WithWorkload(t.Context(), workload), domain.GoodsFilter{})
		if workload == WorkloadBrowsing {
			require.ErrorIs(t, err, context.DeadlineExceeded)
		} else {
			require.NoError(t, err, "workload %d", workload)
		}
	}
}
