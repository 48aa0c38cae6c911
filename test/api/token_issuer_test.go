package api_test

import (
	"crypto/ed25519"
	"crypto/rand"
	"encoding/base64"
	"encoding/json/v2"
	"maps"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/require"

	"seckill/internal/testenv"
)

// A tokenIssuer simulates an external identity provider by serving a JWKS.
type tokenIssuer struct {
	settings testenv.Settings

	mu            sync.Mutex
	publishedKeys []JSON
}

type signingKey struct {
	id         string
	privateKey ed25519.PrivateKey
}

const (
	externalIssuer   = "https://shop.example"
	externalAudience = "seckill"
)

func startTokenIssuer(t *testing.T) *tokenIssuer {
	issuer := new(tokenIssuer)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		issuer.mu.Lock()
		defer issuer.mu.Unlock()
		_ = json.MarshalWrite(w, JSON{"keys": issuer.publishedKeys})
	}))
	t.Cleanup(server.Close)
	issuer.settings = testenv.Settings{
		"SECKILL_SSO_JWKS_URL": server.URL,
		"SECKILL_SSO_ISSUER":   externalIssuer,
		"SECKILL_SSO_AUDIENCE": externalAudience,
	}
	return issuer
}

func newSigningKey() signingKey {
	_, privateKey, _ := ed25519.GenerateKey(nil) // crypto/rand does not fail
	return signingKey{id: rand.Text(), privateKey: privateKey}
}

// publishKeys replaces the keys in the JWKS.
func (issuer *tokenIssuer) publishKeys(keys ...signingKey) {
	issuer.mu.Lock()
	defer issuer.mu.Unlock()
	issuer.publishedKeys = mapSlice(keys, func(key signingKey) JSON {
		publicKey := base64.RawURLEncoding.EncodeToString(key.privateKey.Public().(ed25519.PublicKey))
		return JSON{"kty": "OKP", "crv": "Ed25519", "alg": "EdDSA", "use": "sig", "kid": key.id, "x": publicKey}
	})
}

// signToken returns a JWT for subject. overrides replace the default claims, which are valid.
func (k signingKey) signToken(t *testing.T, subject string, overrides JSON) string {
	claims := jwt.MapClaims{"iss": externalIssuer, "aud": externalAudience, "sub": subject, "exp": time.Now().Add(time.Hour).Unix()}
	maps.Copy(claims, overrides)
	token := jwt.NewWithClaims(jwt.SigningMethodEdDSA, claims)
	token.Header["kid"] = k.id
	signed, err := token.SignedString(k.privateKey)
	require.NoError(t, err)
	return signed
}
