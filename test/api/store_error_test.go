package api_test

import (
	"database/sql"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/api"
	"seckill/internal/testenv"
)

func TestPermanentSQLError_IsLoggedAndReportedAsInternal(t *testing.T) {
	stores := testenv.NewEmbeddedStores(t)
	f := startAPIFixture(t, stores, nil)
	goodsRoute := "/goods/" + f.CreateGoods().ID
	f.Get(goodsRoute).RequireStatus(http.StatusOK)
	db, err := sql.Open("sqlite", stores.GetSQLitePath()+"?_pragma=busy_timeout(5000)")
	require.NoError(t, err)
	defer db.Close()
	_, err = db.ExecContext(t.Context(), "ALTER TABLE goods RENAME TO renamed_goods")
	require.NoError(t, err)

	response := f.Admin.Get("/admin/goods")

	response.RequireProblem(api.ProblemCodeInternal)
	requestID := response.Header.Get("X-Request-Id")
	require.NotEmpty(t, requestID)
	testenv.WaitUntil(t, "a failed refresh is logged", func() bool {
		f.Get(goodsRoute).RequireStatus(http.StatusOK)
		return strings.Contains(f.ReadLog(), "catalog refresh failed")
	})
	assert.Equal(t, 1, strings.Count(f.ReadLog(), requestID))
}
