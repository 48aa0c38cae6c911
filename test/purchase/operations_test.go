package purchase_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill"
	"seckill/api"
	"seckill/internal/domain"
	"seckill/internal/repo/sqlstore"
	"seckill/internal/testenv"
)

func TestAPIDocs_AreServedWithoutExternalResources(t *testing.T) {
	t.Parallel()
	node, _ := sharedDeployment.GetNodes(t)
	anonymousClient := node.WithoutBasePath()

	assert.Equal(t, seckill.OpenAPISpec, anonymousClient.Get("/openapi.yaml").RequireStatus(http.StatusOK).Body)
	docsPage := string(anonymousClient.Get("/docs").RequireStatus(http.StatusOK).Body)
	assert.Contains(t, docsPage, "/openapi.yaml")
	assert.Contains(t, docsPage, `<meta name="viewport"`)
	assert.NotRegexp(t, `(src|href)="(https?:)?//`, docsPage)
	anonymousClient.Get("/docs/swagger-ui-bundle.js").RequireStatus(http.StatusOK)
}

func TestOperationalRoutes_OnlyMetricsAndProfilesRequireAdminKey(t *testing.T) {
	t.Parallel()
	node, _ := sharedDeployment.GetNodes(t)
	node.WithoutBasePath().Get("/healthz").RequireStatus(http.StatusOK)
	for _, route := range []string{"/metrics", "/debug/pprof/goroutine"} {
		node.WithoutBasePath().Get(route).RequireProblem(api.ProblemCodeUnauthorized)
		node.CreateBuyers(1)[0].WithoutBasePath().Get(route).RequireProblem(api.ProblemCodeForbidden)
		node.Admin.WithoutBasePath().Get(route).RequireStatus(http.StatusOK)
	}
}

func TestCORS_AllowsOnlyConfiguredOrigins(t *testing.T) {
	const (
		allowedOrigin     = "https://shop.example"
		allowOriginHeader = "Access-Control-Allow-Origin"
	)
	t.Parallel()
	node := startEmbeddedNode(t, Settings{"SECKILL_CORS_ORIGINS": allowedOrigin + "/"})
	browser := node.WithoutBasePath().WithHeader("Origin", allowedOrigin)

	preflightClient := browser.WithHeader("Access-Control-Request-Method", http.MethodPost)
	preflight := preflightClient.Do(http.MethodOptions, "/api/v1/sales/1/path", nil)
	errorResponse := browser.Post("/api/v1/sales/1/path", nil)

	assert.Equal(t, allowedOrigin, preflight.RequireStatus(http.StatusNoContent).Header.Get(allowOriginHeader))
	assert.Contains(t, preflight.Header.Get("Access-Control-Allow-Headers"), "Authorization")
	assert.Equal(t, allowedOrigin, errorResponse.Header.Get(allowOriginHeader))
	assert.Contains(t, errorResponse.Header.Get("Access-Control-Expose-Headers"), "Retry-After")
	assert.Empty(t, browser.WithHeader("Origin", "https://other.example").Get("/api/v1/sales").Header.Get(allowOriginHeader))
	assert.Contains(t, node.Get("/sales").Header.Values("Vary"), "Origin")
}

func TestAudit_DetectsSoldUnitWithoutOrder(t *testing.T) {
	t.Parallel()
	node, _ := sharedDeployment.GetNodes(t)
	sale := node.CreateSale(5, nil)
	buyUnit(t, node.CreateBuyers(1)[0], sale.ID)
	output, exitCode := testenv.RunCommand(t, sharedDeployment.Stores, nil, "audit", "--sale", sale.ID)
	require.Zero(t, exitCode, output)

	saleID, err := domain.ParseID(sale.ID)
	require.NoError(t, err)
	sales := sqlstore.NewStores(sharedDeployment.Stores.OpenDatabase(t)).Sales
	_, err = sales.UpdateSale(t.Context(), saleID, func(sale *domain.Sale) error {
		sale.Items[0].Available--
		sale.Items[0].Sold++
		return nil
	})
	require.NoError(t, err)

	output, exitCode = testenv.RunCommand(t, sharedDeployment.Stores, nil, "audit", "--sale", sale.ID)
	assert.NotZero(t, exitCode)
	assert.Contains(t, output, "fault: "+testenv.SKU)
	assert.False(t, testenv.DecodeJSON[api.Audit](node.Admin.Get("/admin/sales/"+sale.ID+"/audit")).Ok)
}
