package handler

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill"
	"seckill/internal/handler/openapi"
)

const allowedOrigin = "https://shop.example"

// newUnavailableServer returns a server that has no in-flight slots and an unhealthy store.
func newUnavailableServer(t *testing.T) *Server {
	spec, err := openapi.LoadSpec(seckill.OpenAPISpec)
	require.NoError(t, err)
	server, err := New(Config{
		Spec: spec, Shutdown: t.Context(), ServeAPI: true, CORSOrigins: []string{allowedOrigin},
		GetStoreHealth: func() map[string]bool { return map[string]bool{"redis": false} },
		Storefront:     fstest.MapFS{"index.html": {Data: []byte("<html>")}, "favicon.svg": {Data: []byte("<svg>")}},
	})
	require.NoError(t, err)
	return server
}

func sendRequest(server *Server, method, path string, header http.Header) *httptest.ResponseRecorder {
	request := httptest.NewRequest(method, path, nil)
	if header != nil {
		request.Header = header
	}
	recorder := httptest.NewRecorder()
	server.ServeHTTP(recorder, request)
	return recorder
}

// readAlertOperands returns the error count and the request count that the alert SeckillRefusingRequests divides.
func readAlertOperands(t *testing.T) (errorCount float64, requestCount uint64) {
	families, err := prometheus.DefaultGatherer.Gather()
	require.NoError(t, err)
	for _, family := range families {
		for _, metric := range family.GetMetric() {
			switch family.GetName() {
			case "seckill_refusals_total":
				errorCount += metric.GetCounter().GetValue()
			case "seckill_request_duration_seconds":
				requestCount += metric.GetHistogram().GetSampleCount()
			}
		}
	}
	return errorCount, requestCount
}

func TestMetrics_CountShedRequestsAndIgnoreProbes(t *testing.T) {
	server := newUnavailableServer(t)
	for path, expectedIncrease := range map[string]int{openapi.BasePath + "/time": 1, "/readyz": 0} {
		initialErrorCount, initialRequestCount := readAlertOperands(t)

		require.Equal(t, http.StatusServiceUnavailable, sendRequest(server, http.MethodGet, path, nil).Code, path)

		errorCount, requestCount := readAlertOperands(t)
		assert.EqualValues(t, expectedIncrease, errorCount-initialErrorCount, "errors of %s", path)
		assert.EqualValues(t, expectedIncrease, requestCount-initialRequestCount, "requests of %s", path)
	}
}

func TestServeStorefront_ServesIndexOnlyForClientRoutes(t *testing.T) {
	server := newUnavailableServer(t)
	for _, path := range []string{"/", "/sales/1", "/console/orders/1?next=a.b"} {
		assert.Equal(t, "<html>", sendRequest(server, http.MethodGet, path, nil).Body.String(), path)
	}
	assert.Equal(t, "<svg>", sendRequest(server, http.MethodGet, "/favicon.svg", nil).Body.String())
	for _, path := range []string{"/robots.txt", "/images/a.png", "/.env", "/.well-known/change-password", "/assets/a", "/api/v2"} {
		assert.Equal(t, http.StatusNotFound, sendRequest(server, http.MethodGet, path, nil).Code, path)
	}
}

func TestCORS_AllowsTracingAndConditionalHeaders(t *testing.T) {
	preflight := sendRequest(newUnavailableServer(t), http.MethodOptions, openapi.BasePath+"/sales", http.Header{"Origin": {allowedOrigin}})

	require.Equal(t, http.StatusNoContent, preflight.Code)
	assert.Subset(t, strings.Split(preflight.Header().Get("Access-Control-Allow-Headers"), ","),
		[]string{"Traceparent", "Tracestate", "Baggage", "Idempotency-Key", "If-Match"})
}

func TestCORS_RejectsOnlyPreflightOfUnlistedOrigin(t *testing.T) {
	server := newUnavailableServer(t)
	header := http.Header{"Origin": {"https://public-name-of-proxy.example"}}

	served := sendRequest(server, http.MethodGet, "/favicon.svg", header)
	preflight := sendRequest(server, http.MethodOptions, openapi.BasePath+"/sales", header)

	assert.Equal(t, http.StatusOK, served.Code)
	assert.Empty(t, served.Header().Get("Access-Control-Allow-Origin"))
	assert.Equal(t, http.StatusForbidden, preflight.Code)
}
