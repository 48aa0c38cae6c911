package api_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"seckill/api"
)

// listActionsByActor returns "<operation> <target>" for each action log entry of actorID.
func (f apiFixture) listActionsByActor(actorID string) (actions []string) {
	for cursor := new(""); cursor != nil; {
		page := decodeOK[api.ActionList](f.Admin.Get("/admin/actions?limit=500&cursor=" + *cursor))
		for _, action := range page.Items {
			if action.ActorID == actorID {
				assert.WithinDuration(f.t, time.Now(), action.At, time.Hour)
				actions = append(actions, action.Operation+" "+action.Target)
			}
		}
		cursor = page.NextCursor
	}
	return actions
}

func TestActionLog(t *testing.T) {
	t.Parallel()
	f := newSharedFixture(t)

	f.runSequential("records actor and target and omits reads and rejected requests", func(t *testing.T, f apiFixture) {
		merchant := f.createStaffUser(api.RoleMerchant)
		sale := f.createMerchantSale(merchant, nil)
		merchant.Post("/admin/sales/"+sale.ID+"/approve", nil).RequireProblem(api.ProblemCodeForbidden)
		f.approveSale(sale.ID)
		order := f.createOrder(sale.ID)
		order.staff = merchant.Client
		order.postStaffAction("ship", nil).RequireProblem(api.ProblemCodeConflict)
		order.recordPayment("cash")
		merchant.Get("/admin/orders").RequireStatus(http.StatusOK)
		exportOrders(t, merchant.Client, "")

		expected := []string{"createGoods " + sale.Goods.ID, "createSale " + sale.ID, "recordPayment " + order.ID, "exportOrders "}
		assert.ElementsMatch(t, expected, f.listActionsByActor(merchant.User.ID))
		assert.Subset(t, f.listActionsByActor("admin-key"), []string{"createUser " + merchant.User.ID, "approveSale " + sale.ID})
	})

	f.runSequential("ID padded beyond the target column length changes nothing", func(t *testing.T, f apiFixture) {
		order := f.buyLastUnit(nil)
		for _, route := range []string{
			"/admin/sales/" + strings.Repeat("0", 600) + order.SaleID + "/close",
			"/admin/orders/" + strings.Repeat("%20", 600) + order.ID + "/cancel",
		} {
			assert.Equal(t, http.StatusNotFound, f.Admin.Post(route, nil).Status)
		}
		f.assertStock(order.SaleID, stockCounts{held: 1})
	})
}
