package api_test

import (
	"database/sql"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/api"
	"seckill/internal/testenv"
)

// A row that changes without a new config version is visible only to a reload that queries SQL.
func TestGetSale_RefreshesDistantSaleWithoutSQLAfterRedisLoss(t *testing.T) {
	stores := testenv.NewEmbeddedStores(t)
	f := startAPIFixture(t, stores, nil)
	sale := f.CreateSale(1, JSON{"startsAt": "2099-01-01T00:00:00Z"})
	f.Kill()
	f.Restart()
	getLimit := func() int64 { return decodeOK[api.Sale](f.Get("/sales/" + sale.ID)).LimitPerBuyer }
	storedLimit := getLimit()
	f.RequireCleanAudit(sale.ID)
	db, err := sql.Open("sqlite", stores.GetSQLitePath()+"?_pragma=busy_timeout(5000)")
	require.NoError(t, err)
	defer db.Close()
	_, err = db.ExecContext(t.Context(), "UPDATE sales SET limit_per_buyer = limit_per_buyer + 1")
	require.NoError(t, err)

	time.Sleep(time.Second) // longer than the catalog serves a value without a reload

	assert.Equal(t, storedLimit, getLimit())
}
