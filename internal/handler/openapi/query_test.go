package openapi_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/internal/domain"
)

func TestValidateQuery_RejectsUnknownParameterOnStaffRoute(t *testing.T) {
	operation := findOperation(t, loadSpec(t), http.MethodGet, "/admin/orders/export")
	for query, expectedField := range map[string]string{
		"sale=1":                 "sale",
		"saleId=1&saleid=1":      "saleid",
		"zebra&colour=":          "colour",
		"=1":                     "query",
		"%FF=1":                  "\uFFFD",
		strings.Repeat("a", 100): strings.Repeat("a", 64),
	} {
		err := operation.ValidateQuery(httptest.NewRequest(http.MethodGet, "/?"+query, nil))

		var domainErr *domain.Error
		require.ErrorAs(t, err, &domainErr, query)
		assert.Equal(t, domain.CodeInvalidRequest, domainErr.Code, query)
		assert.Equal(t, expectedField, domainErr.Field, query)
	}
	assert.NoError(t, operation.ValidateQuery(httptest.NewRequest(http.MethodGet, "/?saleId=1&status=&", nil)))
}

func TestValidateQuery_IgnoresUnknownParameterOnPublicRoute(t *testing.T) {
	operation := findOperation(t, loadSpec(t), http.MethodGet, "/sales")

	assert.NoError(t, operation.ValidateQuery(httptest.NewRequest(http.MethodGet, "/?utm_source=newsletter", nil)))
}
