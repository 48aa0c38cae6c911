//go:build faultinjection

package faultinjection

import (
	"testing"
	"time"

	"github.com/go-sql-driver/mysql"
	"github.com/pressly/goose/v3/lock"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/api"
	"seckill/internal/testenv"
)

func TestStartup_WaitsOneMinuteForMigrationLock(t *testing.T) {
	stores := testenv.NewServiceStores(t)
	binary := testenv.BuildBinary(t)
	config, err := mysql.ParseDSN(stores.MySQL)
	require.NoError(t, err)
	config.ParseTime = true // the locker reads DATETIME columns
	db := testenv.OpenSQL(t, config.FormatDSN())
	// The locker holds the row in goose_lock and renews its lease, as a node does while it migrates.
	locker, err := lock.NewMySQLTableLocker()
	require.NoError(t, err)
	require.NoError(t, locker.Lock(t.Context(), db))
	node := testenv.NewNode(t, binary, stores, nil, "serve")

	node.Launch()
	time.Sleep(time.Minute)

	require.True(t, node.IsRunning(), node.ReadLog())
	var tableCount int
	const query = "SELECT COUNT(*) FROM information_schema.tables WHERE table_schema = DATABASE() AND table_name NOT LIKE 'goose%'"
	require.NoError(t, db.QueryRow(query).Scan(&tableCount))
	require.Zero(t, tableCount, "the node migrated without the lock")

	require.NoError(t, locker.Unlock(t.Context(), db))

	node.WaitUntilReady()
	sale := node.CreateSale(1, nil)
	assert.Equal(t, api.ResultStatusWon, node.CreateBuyers(1)[0].BuyAndWait(sale.ID, nil).Status)
}
