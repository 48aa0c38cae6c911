package token

import (
	"bytes"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha1"
	"crypto/x509"
	"encoding/base64"
	"encoding/hex"
	"encoding/json/v2"
	"log/slog"
	"maps"
	"math/big"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/internal/domain"
	"seckill/internal/testenv"
)

type object = map[string]any

const (
	providerIssuer   = "https://shop.example"
	providerAudience = "seckill"
	providerKeyID    = "key-1"
)

var getProviderKey = sync.OnceValues(func() (*rsa.PrivateKey, error) { return rsa.GenerateKey(nil, 2048) })

// providerFixture is a local imitation of an identity provider that publishes one RSA key.
type providerFixture struct {
	t          *testing.T
	clock      *testenv.Clock
	privateKey *rsa.PrivateKey
	provider   Provider
	handler    atomic.Value // http.HandlerFunc
	fetchCount atomic.Int64
}

func startProvider(t *testing.T) *providerFixture {
	privateKey, err := getProviderKey()
	require.NoError(t, err)
	f := &providerFixture{t: t, clock: testenv.NewClock(4_000_000_000_000), privateKey: privateKey}
	f.publishKeys(f.buildJWK(providerKeyID))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		f.fetchCount.Add(1)
		f.handler.Load().(http.HandlerFunc)(w, request)
	}))
	t.Cleanup(server.Close)
	f.provider = Provider{JWKSURL: server.URL, Issuer: providerIssuer, Audience: providerAudience}
	return f
}

func (f *providerFixture) buildJWK(keyID string) object {
	modulus := base64.RawURLEncoding.EncodeToString(f.privateKey.N.Bytes())
	return object{"kty": "RSA", "use": "sig", "alg": "RS256", "kid": keyID, "n": modulus, "e": "AQAB"}
}

func (f *providerFixture) setResponse(status int, body any) {
	f.handler.Store(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		assert.NoError(f.t, json.MarshalWrite(w, body))
	}))
}

func (f *providerFixture) publishKeys(keys ...any) {
	f.setResponse(http.StatusOK, object{"keys": keys})
}

func (f *providerFixture) newVerifier() *JWKSVerifier {
	return NewJWKSVerifier(f.t.Context(), f.provider, f.clock)
}

func (f *providerFixture) advanceClock(duration time.Duration) {
	f.clock.SetTime(f.clock.Now().Add(duration))
}

// signToken returns a new JWT whose default claims, which are valid, are replaced by overrides. An empty keyID is omitted.
func (f *providerFixture) signToken(keyID string, overrides object) string {
	payload := jwt.MapClaims{
		"iss": providerIssuer, "aud": providerAudience, "sub": "user", "jti": rand.Text(), "exp": f.clock.Now().Time().Unix() + 60,
	}
	maps.Copy(payload, overrides)
	maps.DeleteFunc(payload, func(_ string, value any) bool { return value == nil })
	token := jwt.NewWithClaims(jwt.SigningMethodRS256, payload)
	if keyID != "" {
		token.Header["kid"] = keyID
	}
	signed, err := token.SignedString(f.privateKey)
	require.NoError(f.t, err)
	return signed
}

func (f *providerFixture) verifyNewToken(verifier *JWKSVerifier, keyID string, overrides object) error {
	_, err := verifier.VerifyAccessToken(f.signToken(keyID, overrides), f.clock.Now())
	return err
}

func captureLog(t *testing.T) *bytes.Buffer {
	var output bytes.Buffer
	original := slog.Default()
	slog.SetDefault(slog.New(slog.NewTextHandler(&output, nil)))
	t.Cleanup(func() { slog.SetDefault(original) })
	return &output
}

func TestJWKSVerifier_AcceptsProviderClaimFormats(t *testing.T) {
	f := startProvider(t)
	verifier := f.newVerifier()
	for expectedID, overrides := range map[string]object{
		"shop:cognito":          {"sub": "cognito", "aud": nil, "client_id": providerAudience, "token_use": "access"},
		"shop:auth0|1":          {"sub": "auth0|1", "aud": []string{"userinfo", providerAudience}, "client_id": "other"},
		"shop:supabase":         {"sub": "supabase", "is_anonymous": false},
		"shop:firebase":         {"sub": "firebase", "firebase": object{"sign_in_provider": "password"}},
		"shop:other":            {"sub": "other", "firebase": "text", "client_id": 7, "is_anonymous": object{}},
		"shop:skewed":           {"sub": "skewed", "nbf": f.clock.Now().Add(clockSkewTolerance).Time().Unix()},
		"shop:1042":             {"sub": 1042},
		"shop:9007199254740993": {"sub": 1<<53 + 1},
	} {
		for _, keyID := range []string{providerKeyID, ""} {
			actor, err := verifier.VerifyAccessToken(f.signToken(keyID, overrides), f.clock.Now())
			require.NoError(t, err, expectedID)
			assert.Equal(t, domain.Actor{ID: expectedID, Role: domain.RoleBuyer}, actor)
		}
	}
}

func TestJWKSVerifier_LogsEachCauseOnceWithoutToken(t *testing.T) {
	f := startProvider(t)
	verifier := f.newVerifier()
	log := captureLog(t)
	now := f.clock.Now().Time().Unix()
	signClaims := func(overrides object) string { return f.signToken(providerKeyID, overrides) }
	signingInput, _, _ := strings.CutLast(signClaims(nil), ".")
	_, otherSignature, _ := strings.CutLast(signClaims(nil), ".")
	hmacToken, err := jwt.New(jwt.SigningMethodHS256).SignedString(f.privateKey.N.Bytes())
	require.NoError(t, err)
	unsignedToken, err := jwt.New(jwt.SigningMethodNone).SignedString(jwt.UnsafeAllowNoneSignatureType)
	require.NoError(t, err)

	for expected, tokens := range map[*domain.Error][]string{
		errMalformed:  {"opaque-session-id"},
		errAlgorithm:  {hmacToken, unsignedToken},
		errUnknownKey: {f.signToken("unknown", nil)},
		errSignature:  {signingInput + "." + otherSignature},
		errIssuer:     {signClaims(object{"iss": providerIssuer + "/"}), signClaims(object{"iss": nil})},
		errAudience: {
			signClaims(object{"aud": nil}), signClaims(object{"aud": nil, "client_id": "other"}),
			signClaims(object{"aud": "other", "client_id": providerAudience}),
		},
		errNoExpiry:    {signClaims(object{"exp": nil})},
		errExpired:     {signClaims(object{"exp": now})},
		errNotYetValid: {signClaims(object{"nbf": now + 31})},
		errSubject:     {signClaims(object{"sub": nil}), signClaims(object{"sub": 1.5}), signClaims(object{"sub": true})},
		errAnonymous: {
			signClaims(object{"is_anonymous": true}), signClaims(object{"firebase": object{"sign_in_provider": "anonymous"}}),
		},
	} {
		for _, token := range tokens {
			_, err := verifier.VerifyAccessToken(token, f.clock.Now())
			assert.Equal(t, expected, err)
			assert.NotContains(t, log.String(), token)
		}
		assert.Equal(t, 1, strings.Count(log.String(), expected.Detail), expected.Detail)
	}
}

func TestJWKSVerifier_AcceptsAnonymousUserIfAllowed(t *testing.T) {
	f := startProvider(t)
	f.provider.AllowAnonymous = true

	assert.NoError(t, f.verifyNewToken(f.newVerifier(), providerKeyID, object{"is_anonymous": true}))
}

func TestJWKSVerifier_IgnoresHexThumbprintAndUnusableKeys(t *testing.T) {
	f := startProvider(t)
	template := &x509.Certificate{SerialNumber: big.NewInt(1)}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, f.privateKey.Public(), f.privateKey)
	require.NoError(t, err)
	thumbprint := sha1.Sum(certificate)
	key := f.buildJWK(providerKeyID)
	key["x5c"] = []string{base64.StdEncoding.EncodeToString(certificate)}
	key["x5t"] = hex.EncodeToString(thumbprint[:])
	encryptionKey := f.buildJWK("encryption")
	encryptionKey["use"] = "enc"
	f.publishKeys(object{"kty": "future"}, object{"kty": "RSA", "n": 1}, object{"kty": "oct", "k": "AQAB"}, encryptionKey, key)
	verifier := f.newVerifier()

	assert.NoError(t, f.verifyNewToken(verifier, providerKeyID, nil))
	assert.Equal(t, errUnknownKey, f.verifyNewToken(verifier, "encryption", nil))
}

func TestJWKSVerifier_IsUnavailableUntilKeySetIsUsable(t *testing.T) {
	for expectedLog, response := range map[string]struct {
		status int
		body   any
	}{
		"status 502":         {http.StatusBadGateway, object{}},
		"decode response":    {http.StatusOK, "<html>"},
		"no usable public":   {http.StatusOK, object{"keys": []any{}}},
		"use its jwks_uri":   {http.StatusOK, object{"jwks_uri": providerIssuer + "/keys"}},
		"X.509 certificates": {http.StatusOK, object{providerKeyID: "-----BEGIN CERTIFICATE-----"}},
	} {
		t.Run(expectedLog, func(t *testing.T) {
			f := startProvider(t)
			f.setResponse(response.status, response.body)
			verifier := f.newVerifier()
			log := captureLog(t)

			assert.Equal(t, errKeysUnavailable, f.verifyNewToken(verifier, providerKeyID, nil))
			assert.Contains(t, log.String(), expectedLog)
			assert.EqualValues(t, 1, f.fetchCount.Load(), "a request must not fetch from a failing provider")

			f.publishKeys(f.buildJWK(providerKeyID))
			f.advanceClock(keyRetryInterval)
			require.True(t, verifier.keys.isRefreshDue())
			require.NoError(t, verifier.RefreshKeys(t.Context()))
			assert.NoError(t, f.verifyNewToken(verifier, providerKeyID, nil))
			assert.False(t, verifier.keys.isRefreshDue())
		})
	}
}

func TestJWKSVerifier_KeepsKeysDuringOutageButNotAfterWithdrawal(t *testing.T) {
	f := startProvider(t)
	verifier := f.newVerifier()

	f.setResponse(http.StatusServiceUnavailable, object{})
	require.Error(t, verifier.RefreshKeys(t.Context()))
	assert.NoError(t, f.verifyNewToken(verifier, providerKeyID, nil))
	assert.Equal(t, errKeysUnavailable, f.verifyNewToken(verifier, "key-2", nil))

	f.publishKeys()
	require.Error(t, verifier.RefreshKeys(t.Context()))
	assert.Equal(t, errKeysUnavailable, f.verifyNewToken(verifier, providerKeyID, nil))
}

func TestJWKSVerifier_LimitsFetchesForUnknownKeys(t *testing.T) {
	f := startProvider(t)
	verifier := f.newVerifier()
	for range 20 {
		assert.Equal(t, errUnknownKey, f.verifyNewToken(verifier, rand.Text(), nil))
	}
	assert.EqualValues(t, 1+unknownKeyFetchBurst, f.fetchCount.Load())

	f.publishKeys(f.buildJWK("key-2"))
	f.advanceClock(unknownKeyFetchInterval)
	assert.NoError(t, f.verifyNewToken(verifier, "key-2", nil))
}

func TestJWKSVerifier_LimitsRequestsWaitingForFetch(t *testing.T) {
	f := startProvider(t)
	verifier := f.newVerifier()
	f.handler.Store(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { <-t.Context().Done() }))
	require.True(t, verifier.keys.fetchWaiters.TryAcquire(maxFetchWaiters))

	assert.Equal(t, errKeysUnavailable, f.verifyNewToken(verifier, "key-2", nil))
	assert.NoError(t, f.verifyNewToken(verifier, providerKeyID, nil))

	completedFetch := make(chan struct{})
	close(completedFetch)
	assert.Equal(t, errFetchInProgress, verifier.keys.waitForFetch(completedFetch))
}
