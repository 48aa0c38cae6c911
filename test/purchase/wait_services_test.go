//go:build services

package purchase_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"seckill/api"
	"seckill/internal/testenv"
)

func TestPurchase_WaitTimesOutWithoutWorkerAndIsWokenByAnotherNode(t *testing.T) {
	t.Parallel()
	stores := testenv.NewServiceStores(t)
	node := testenv.StartNode(t, stores, Settings{"SECKILL_ROLES": "api"})
	sale := node.CreateSale(1, nil)
	buyer := node.CreateBuyers(1)[0]
	route := buyer.CreatePurchaseRoute(sale.ID)
	purchase := func(waitSeconds string) api.ResultStatus {
		return testenv.DecodeJSON[api.Result](buyer.Post(route+"?wait="+waitSeconds, nil).RequireStatus(http.StatusAccepted)).Status
	}

	assert.Equal(t, api.ResultStatusQueued, purchase("0.05"))

	testenv.RunConcurrently(t,
		func() { assert.Equal(t, api.ResultStatusWon, purchase("60")) },
		func() { testenv.StartNode(t, stores, Settings{"SECKILL_ROLES": "worker"}) })
}
