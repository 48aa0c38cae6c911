package api_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"seckill/api"
	"seckill/internal/testenv"
)

func TestCreateGoods_AcceptsOnlyCurrentCurrencies(t *testing.T) {
	t.Parallel()
	f := newSharedFixture(t)
	response := f.Get("/currencies")
	currencies := decodeOK[api.CurrencyList](response).Items
	f.WithHeader("If-None-Match", response.Header.Get("ETag")).Get("/currencies").RequireStatus(http.StatusNotModified)

	for code, exponent := range map[string]int{"VES": 2, "MRU": 2, "JPY": 0, "IQD": 3} {
		assert.Contains(t, currencies, api.CurrencyUnit{Currency: code, CurrencyExponent: exponent})
		goods := createGoods(f.Admin, JSON{"currency": code})
		sale := f.CreateSale(1, JSON{"goodsId": goods.ID})
		order := f.createOrder(sale.ID).recordPayment("currency-" + code)
		assert.Equal(t, []int{exponent, exponent, exponent}, []int{goods.CurrencyExponent, sale.CurrencyExponent, order.CurrencyExponent})
	}
	for _, code := range []string{"XXX", "DEM", "yuan"} {
		input := JSON{"name": "Kettle", "currency": code, "skus": []JSON{{"code": testenv.SKU, "price": 1}}}
		assert.Equal(t, "currency", f.Admin.Post("/admin/goods", input).RequireProblem(api.ProblemCodeInvalidRequest).Field)
	}
}
