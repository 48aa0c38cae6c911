package openapi_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/api"
	"seckill/internal/domain"
)

func TestDecodeBody_AcceptsLenientJSON(t *testing.T) {
	operation := findOperation(t, loadSpec(t), http.MethodPost, "/sales/:id/seckill/:path")
	for body, expected := range map[string]api.PurchaseInput{
		"":                                  {},
		" null ":                            {},
		"\uFEFF" + `{"sku": "a"}`:           {Sku: "a"},
		`{"sku": null, "quantity": 2.0}`:    {Quantity: 2},
		`{"quantity": 1e2}`:                 {Quantity: 100},
		`{"sku": "a", "sku": "b"}`:          {Sku: "b"},
		`{"sku": {"code": 1}, "sku": "b"}`:  {Sku: "b"},
		`{"sku": "lone surrogate: \ud800"}`: {Sku: "lone surrogate: \uFFFD"},
	} {
		input, err := operation.DecodeBody[api.PurchaseInput]([]byte(body))
		require.NoError(t, err, body)
		assert.Equal(t, expected, input, body)
	}
}

func TestDecodeBody_AppliesDefaults(t *testing.T) {
	operation := findOperation(t, loadSpec(t), http.MethodPost, "/admin/sales")
	body := `{"goodsId": "1", "startsAt": "", "captcha": null, "items": [{"sku": "a", "price": 100000000000, "stock": 0}]}`

	input, err := operation.DecodeBody[api.SaleInput]([]byte(body))

	require.NoError(t, err)
	assert.Equal(t, api.SaleInput{
		GoodsID: "1", Items: []api.ItemInput{{Sku: "a", Price: 100000000000}},
		LimitPerBuyer: 1, PayWithinSeconds: 900, Captcha: true, Admission: "open", TurnSeconds: 60,
	}, input)
}

func TestDecodeBody_KeepsNullOfNullableProperty(t *testing.T) {
	operation := findOperation(t, loadSpec(t), http.MethodPatch, "/admin/sales/:id")

	patch, err := operation.DecodeBody[api.SalePatch]([]byte(`{"endsAt": null}`))

	require.NoError(t, err)
	assert.True(t, patch.EndsAt.IsNull())
}

func TestDecodeBody_NamesInvalidField(t *testing.T) {
	operation := findOperation(t, loadSpec(t), http.MethodPatch, "/admin/sales/:id")
	const unknownField = "is not a field of this request"
	longName := strings.Repeat("名", 100)
	for _, test := range []struct{ body, expectedField, expectedDetail string }{
		{`{"zebra": 1, "colour": 1, "captcha": true}`, "colour", unknownField},
		{`{"Captcha": true}`, "Captcha", unknownField},
		{`{"a \"quoted\" name": 1}`, `a "quoted" name`, unknownField},
		{`{"` + longName + `": 1}`, strings.Repeat("名", 64), unknownField},
		{`{"items": [{"sku": "a", "price": 1, "stock": 1}]}`, "items[0].stock", unknownField},
		{`{"items": [{"sku": "a"}]}`, "items[0].price", "missing"},
		{`{"captcha": {"enabled": true}}`, "captcha", "boolean"},
		{`{"items": {"sku": "a"}}`, "items", "array"},
		{`{"items": [` + strings.Repeat(`{"": 0},`, 10_000) + `0]}`, "items", "maximum number of items"},
		{`{"captcha": ` + strings.Repeat("[", 33) + strings.Repeat("]", 33) + `}`, "body", "levels of nesting"},
		{`{` + strings.Repeat(`"captcha": true,`, 5000) + `"captcha": true}`, "body", "more than 5000 values"},
		{`[]`, "body", "object"},
		{``, "body", "is required"},
		{`{"captcha": `, "body", "is not JSON"},
		{`{} {}`, "body", "is not JSON"},
		{`{"limitPerBuyer": 1e999}`, "body", "out of range"},
		{"{\"startsAt\": \"\xff\"}", "body", "is not UTF-8"},
	} {
		_, err := operation.DecodeBody[api.SalePatch]([]byte(test.body))

		var domainErr *domain.Error
		require.ErrorAs(t, err, &domainErr, test.body)
		assert.Equal(t, test.expectedField, domainErr.Field, test.body)
		assert.Contains(t, domainErr.Detail, test.expectedDetail, test.body)
	}
}

func TestDecodeBody_ReportsReasonAndLimit(t *testing.T) {
	operation := findOperation(t, loadSpec(t), http.MethodPatch, "/admin/goods/:id")
	for _, test := range []struct {
		body           string
		expectedReason domain.ErrorReason
		expectedLimit  *int64
	}{
		{`{"name": ""}`, domain.ReasonRequired, nil},
		{`{"skus": [{"code": "a"}]}`, domain.ReasonRequired, nil},
		{`{"name": 1}`, domain.ReasonWrongType, nil},
		{`{"colour": 1}`, domain.ReasonUnknownField, nil},
		{`{"name": "` + strings.Repeat("名", 201) + `"}`, domain.ReasonTooLong, new(int64(200))},
		{`{"skus": []}`, domain.ReasonTooFewItems, new(int64(1))},
		{`{"skus": [{"code": "a", "price": -1}]}`, domain.ReasonBelowMinimum, new(int64(0))},
		{`{"skus": [{"code": "a", "price": 1e12}]}`, domain.ReasonAboveMaximum, new(int64(1e11))},
		{`{`, domain.ReasonInvalid, nil},
	} {
		_, err := operation.DecodeBody[api.GoodsPatch]([]byte(test.body))

		var domainErr *domain.Error
		require.ErrorAs(t, err, &domainErr, test.body)
		assert.Equal(t, test.expectedReason, domainErr.Reason, test.body)
		assert.Equal(t, test.expectedLimit, domainErr.Limit, test.body)
	}
}

func BenchmarkDecodeBody_Address(b *testing.B) {
	operation := findOperation(b, loadSpec(b), http.MethodPut, "/orders/:id/address")
	body := []byte(`{"recipient":"Li Lei","phone":"13800000003","region":"Shanghai","street":"1 Nanjing Road","postalCode":"200000"}`)
	b.ReportAllocs()
	for b.Loop() {
		if _, err := operation.DecodeBody[api.Address](body); err != nil {
			b.Fatal(err)
		}
	}
}
