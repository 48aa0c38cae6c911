package openapi_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill"
	"seckill/internal/handler/openapi"
)

func loadSpec(t testing.TB) *openapi.Spec {
	t.Helper()
	spec, err := openapi.LoadSpec(seckill.OpenAPISpec)
	require.NoError(t, err)
	return spec
}

func findOperation(t testing.TB, spec *openapi.Spec, method, path string) *openapi.Operation {
	t.Helper()
	operation, found := spec.FindOperation(method, openapi.BasePath+path)
	require.True(t, found, "%s %s", method, path)
	return operation
}

func TestLoadSpec_RejectsMissingOrInvalidAnnotations(t *testing.T) {
	loadOperation := func(annotations string) error {
		_, err := openapi.LoadSpec([]byte(
			"{openapi: 3.0.3, info: {title: t, version: v}, paths: {/things: {get: {responses: {}, " + annotations + "}}}}"))
		return err
	}
	assert.NoError(t, loadOperation("security: []"))
	for annotations, expectedMessage := range map[string]string{
		"operationId: listThings":                                                "no security",
		"security: [{bearer: []}]":                                               "x-roles",
		"security: [], x-roles: [admin]":                                         "x-roles",
		"security: [], x-body-limit: 4096":                                       "x-body-limit",
		"security: [], requestBody: {content: {application/json: {schema: {}}}}": "x-body-limit",
		"security: [], x-acess-limit: {seconds: 1, maxCount: 1, scope: node}":    "x-acess-limit",
		"security: [], x-access-limit: {seconds: 1, maxCount: 1, scope: world}":  "scope",
	} {
		err := loadOperation(annotations)
		assert.ErrorContains(t, err, "GET /things", annotations)
		assert.ErrorContains(t, err, expectedMessage, annotations)
	}
}

func TestOverrideRateLimit_KeepsScopeOrDefaultsToNode(t *testing.T) {
	spec := loadSpec(t)

	for _, setting := range []string{" CreatePath = 10/1m ", "getTime=3/2s", "login=off"} {
		require.NoError(t, spec.OverrideRateLimit(setting))
	}

	assert.Equal(t, &openapi.RateLimit{WindowSeconds: 60, MaxCount: 10, Scope: openapi.ScopeShared},
		findOperation(t, spec, http.MethodPost, "/sales/:id/path").RateLimit)
	assert.Equal(t, &openapi.RateLimit{WindowSeconds: 2, MaxCount: 3, Scope: openapi.ScopeNode},
		findOperation(t, spec, http.MethodGet, "/time").RateLimit)
	assert.Nil(t, findOperation(t, spec, http.MethodPost, "/auth/login").RateLimit)
}

func TestOverrideRateLimit_RejectsInvalidSetting(t *testing.T) {
	spec := loadSpec(t)
	for _, setting := range []string{"unknown=1/1s", "login", "login=0/1s", "login=1/0s", "login=1/-1s", "login=1/1500ms", "login=x/1s"} {
		assert.ErrorContains(t, spec.OverrideRateLimit(setting), setting)
	}
}
