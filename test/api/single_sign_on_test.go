package api_test

import (
	"net/http"
	"testing"

	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/api"
	"seckill/internal/testenv"
)

func TestSingleSignOn_RecoversFromEmptyKeySetAndNamesCauses(t *testing.T) {
	t.Parallel()
	issuer := startTokenIssuer(t)
	key := newSigningKey()
	f := startAPIFixture(t, testenv.NewStores(t), issuer.settings)
	buyer := f.WithToken(key.signToken(t, "customer-1", nil))
	buyer.Get("/me").RequireProblem(api.ProblemCodeUnavailable)
	f.registerBuyer().Get("/me").RequireStatus(http.StatusOK)

	issuer.publishKeys(key)
	waitUntilEqual(t, "the status with a published key", http.StatusOK, func() int { return buyer.Get("/me").Status })

	hmacToken, err := jwt.NewWithClaims(jwt.SigningMethodHS256, jwt.MapClaims{"iss": externalIssuer}).SignedString([]byte("secret"))
	require.NoError(t, err)
	for cause, token := range map[string]string{
		"anonymous user":      key.signToken(t, "customer-2", JSON{"is_anonymous": true}),
		"RSA, ECDSA or EdDSA": hmacToken,
	} {
		assert.Contains(t, f.WithToken(token).Get("/me").RequireProblem(api.ProblemCodeUnauthorized).Detail, cause)
		assert.Contains(t, f.ReadLog(), cause)
		assert.NotContains(t, f.ReadLog(), token)
	}
}

func TestSingleSignOn_AcceptsAnonymousUserWithSetting(t *testing.T) {
	t.Parallel()
	issuer := startTokenIssuer(t)
	key := newSigningKey()
	issuer.publishKeys(key)
	f := startAPIFixture(t, testenv.NewStores(t), issuer.settings.With(testenv.Settings{"SECKILL_SSO_ALLOW_ANONYMOUS": "true"}))

	f.WithToken(key.signToken(t, "guest", JSON{"is_anonymous": true})).Get("/me").RequireStatus(http.StatusOK)
}
