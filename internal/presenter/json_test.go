package presenter_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/api"
	"seckill/internal/domain"
	"seckill/internal/presenter"
)

func TestMarshalJSON_KeepsRequiredFieldsAndOmitsUnsetOptionalOnes(t *testing.T) {
	soldOut := &domain.Error{Code: domain.CodeSoldOut, Detail: "sold out"}
	for name, test := range map[string]struct {
		value    any
		expected string
	}{
		"zero numbers and times": {
			api.QueueStatus{State: api.QueueStateWaiting},
			`{"state": "waiting", "buyerId": "", "remaining": 0, "pollAfterMs": 0}`,
		},
		"false flags and nil slices": {api.Goods{}, `{"id": "", "name": "", "currency": "", "currencyExponent": 0, "skus": []}`},
		"pointer to false": {
			presenter.NewProblem(soldOut, http.StatusConflict),
			`{"title": "Conflict", "status": 409, "code": "sold_out", "detail": "sold out", "mayReturn": false}`,
		},
		"last page":     {presenter.NewGoodsList(domain.Page[*domain.Goods]{}), `{"items": [], "nextCursor": null}`},
		"invalid UTF-8": {api.Shipment{Carrier: "a\xffb"}, `{"carrier": "a\ufffdb"}`},
	} {
		encoded, err := presenter.MarshalJSON(test.value)
		require.NoError(t, err, name)
		assert.JSONEq(t, test.expected, string(encoded), name)
	}
}
