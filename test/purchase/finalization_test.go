package purchase_test

import (
	"net/http"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/api"
	"seckill/internal/domain"
	"seckill/internal/repo/sqlstore"
	"seckill/internal/testenv"
)

func TestFinalizedSale_IsPurgedFromRedisAndServesRetriesFromDatabase(t *testing.T) {
	t.Parallel()
	nodeA, nodeB := sharedDeployment.GetNodes(t)
	sale := nodeA.CreateSale(2, nil)
	buyers := nodeA.CreateBuyers(2)
	purchaseRoute, wonResult := buyUnit(t, buyers[0], sale.ID)
	unusedRoute := buyers[1].CreatePurchaseRoute(sale.ID)
	buyers[0].Post("/orders/"+wonResult.OrderID+"/cancel", nil).RequireStatus(http.StatusOK)

	nodeA.PostSaleAction(sale.ID, "close")

	saleID, err := domain.ParseID(sale.ID)
	require.NoError(t, err)
	sales := sqlstore.NewStores(sharedDeployment.Stores.OpenDatabase(t)).Sales
	testenv.WaitUntil(t, "the sale's cache to be purged", func() bool {
		storedSale, err := sales.GetSale(t.Context(), saleID)
		require.NoError(t, err)
		return storedSale.CachePurged
	})
	assertRetriesReturnResult(t, nodeB.WithToken(buyers[0].Token), purchaseRoute, wonResult)
	assert.Equal(t, wonResult, testenv.DecodeJSON[api.Result](buyers[0].Get("/sales/"+sale.ID+"/result")))
	buyers[1].Post(unusedRoute, nil).RequireProblem(api.ProblemCodeEnded)
	buyers[1].Post(purchaseRoute, nil).RequireProblem(api.ProblemCodeEnded)
	nodeA.RequireCleanAudit(sale.ID)
	if testenv.HasServices() {
		options, err := redis.ParseURL(sharedDeployment.Stores.Redis)
		require.NoError(t, err)
		client := redis.NewClient(options)
		defer client.Close()
		keys, err := client.Keys(t.Context(), "*"+sale.ID+"*").Result()
		require.NoError(t, err)
		assert.Empty(t, keys)
	}
}
