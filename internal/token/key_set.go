package token

import (
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"time"

	"github.com/MicahParks/jwkset"
)

const (
	keySetFetchTimeout = 5 * time.Second
	maxKeySetBytes     = 1 << 20
)

var errNoSigningKey = errors.New("the key set has no usable public signing key")

// signingKey is a public key of the identity provider. id and algorithm are empty if the JWK omits them.
type signingKey struct {
	id        string
	algorithm string
	publicKey any
}

// publicJWK has the members of a JWK that verification needs. It omits x5c and x5t, because providers serve them in
// forms that jwkset rejects, such as a thumbprint in hex.
type publicJWK struct {
	ID        string     `json:"kid"`
	Type      jwkset.KTY `json:"kty"`
	Use       jwkset.USE `json:"use"`
	Algorithm string     `json:"alg"`
	Curve     jwkset.CRV `json:"crv"`
	X         string     `json:"x"`
	Y         string     `json:"y"`
	Modulus   string     `json:"n"`
	Exponent  string     `json:"e"`
}

// fetchKeySet returns the signing keys at url, or an error that wraps errNoSigningKey if the key set has none.
func fetchKeySet(ctx context.Context, url string) ([]signingKey, error) {
	ctx, cancel := context.WithTimeout(ctx, keySetFetchTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("response has status %d, expected 200", response.StatusCode)
	}
	return decodeKeySet(io.LimitReader(response.Body, maxKeySetBytes))
}

// decodeKeySet skips the keys that it cannot use, as RFC 7517 section 5 recommends.
func decodeKeySet(body io.Reader) ([]signingKey, error) {
	var document struct {
		Keys    []jsontext.Value `json:"keys"`
		JWKSURI string           `json:"jwks_uri"`
	}
	if err := json.UnmarshalRead(body, &document); err != nil {
		return nil, fmt.Errorf("decode response: %w", err)
	}
	if document.Keys == nil && document.JWKSURI != "" {
		return nil, fmt.Errorf("response is an OpenID discovery document; use its jwks_uri, %s", document.JWKSURI)
	}
	if document.Keys == nil {
		return nil, errors.New(`response has no "keys" array; use the URL of a JWKS, not of X.509 certificates`)
	}
	var keys []signingKey
	var keyErrors []error
	for index, encoded := range document.Keys {
		key, err := decodeSigningKey(encoded)
		if err != nil {
			keyErrors = append(keyErrors, fmt.Errorf("keys[%d]: %w", index, err))
			continue
		}
		keys = append(keys, key)
	}
	if len(keys) == 0 {
		return nil, errors.Join(errNoSigningKey, errors.Join(keyErrors...))
	}
	if len(keyErrors) > 0 {
		slog.Debug("JWKS keys skipped", "error", errors.Join(keyErrors...))
	}
	return keys, nil
}

func decodeSigningKey(encoded jsontext.Value) (signingKey, error) {
	var jwk publicJWK
	if err := json.Unmarshal(encoded, &jwk); err != nil {
		return signingKey{}, err
	}
	if jwk.Use == jwkset.UseEnc {
		return signingKey{}, errors.New(`"use" is "enc", expected "sig"`)
	}
	parameters := jwkset.JWKMarshal{KTY: jwk.Type, CRV: jwk.Curve, X: jwk.X, Y: jwk.Y, N: jwk.Modulus, E: jwk.Exponent}
	parsed, err := jwkset.NewJWKFromMarshal(parameters, jwkset.JWKMarshalOptions{}, jwkset.JWKValidateOptions{})
	if err != nil {
		return signingKey{}, err
	}
	return signingKey{id: jwk.ID, algorithm: jwk.Algorithm, publicKey: parsed.Key()}, nil
}
