//go:build faultinjection

package faultinjection

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"seckill/api"
	"seckill/internal/testenv"
)

func TestMySQL_FailsReadinessWhileReadOnly(t *testing.T) {
	primary := testenv.StartMySQL(t)
	stores := testenv.NewServiceStores(t)
	stores.MySQL = testenv.CreateDatabase(t, primary.DSN)
	node := testenv.StartNode(t, stores, nil)
	sale := node.CreateSale(1, nil)

	primary.Exec("SET GLOBAL read_only = 1")
	testenv.WaitUntil(t, "/readyz fails", func() bool { return node.CheckReady() != nil })
	node.Get("/sales/" + sale.ID).RequireStatus(http.StatusOK)

	primary.Exec("SET GLOBAL read_only = 0")
	testenv.WaitForSuccess(t, "/readyz passes", node.CheckReady)
	require.Equal(t, api.ResultStatusWon, node.CreateBuyers(1)[0].BuyAndWait(sale.ID, nil).Status)
}
