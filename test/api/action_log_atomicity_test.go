package api_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/api"
	"seckill/internal/testenv"
)

func TestActionLog_WriteFailsIfItsEntryCannotBeStored(t *testing.T) {
	t.Parallel()
	stores := testenv.NewStores(t)
	f := startAPIFixture(t, stores, nil)
	order := f.buyLastUnit(nil)
	goodsID := f.CreateGoods().ID
	userRoute := buildUserRoute(f.registerBuyer().User.ID)
	saleRoute, goodsRoute, orderRoute := "/admin/sales/"+order.SaleID, "/admin/goods/"+goodsID, "/admin/orders/"+order.ID
	readState := func() (bodies []string) {
		for _, route := range []string{"/admin/goods", "/admin/sales", "/admin/users", "/admin/orders", "/admin/events"} {
			bodies = append(bodies, string(f.Admin.Get(route).RequireStatus(http.StatusOK).Body))
		}
		return bodies
	}
	stateBefore := readState()
	_, err := stores.OpenRawDatabase(t).Exec("DROP TABLE actions")
	require.NoError(t, err)

	for _, write := range []struct {
		method, route string
		body          any
	}{
		{http.MethodPost, "/admin/goods", JSON{"name": "Kettle", "currency": "CNY", "skus": []JSON{{"code": "white", "price": 1}}}},
		{http.MethodPatch, goodsRoute, JSON{"name": "Teapot"}},
		{http.MethodPost, goodsRoute + "/withdraw", nil},
		{http.MethodPost, "/admin/sales", newSaleInput(goodsID, 5)},
		{http.MethodPost, saleRoute + "/pause", nil},
		{http.MethodPost, orderRoute + "/payments", JSON{"reference": "receipt", "amount": testenv.Price, "currency": testenv.Currency}},
		{http.MethodPost, orderRoute + "/cancel", nil},
		{http.MethodPost, "/admin/users", JSON{"mobile": generateMobileNumber(), "password": defaultPassword, "role": "admin"}},
		{http.MethodPatch, userRoute, JSON{"role": "admin"}},
		{http.MethodPost, userRoute + "/ban", nil},
		{http.MethodGet, "/admin/orders/export", nil},
	} {
		f.Admin.Do(write.method, write.route, write.body).RequireProblem(api.ProblemCodeInternal)
	}

	assert.Equal(t, stateBefore, readState())
}
