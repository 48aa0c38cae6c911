package token

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/internal/domain"
)

const (
	testAudience                  = "api"
	testNow      domain.Timestamp = 1_800_000_000_500
)

var (
	testKey = []byte("a secret of thirty-two bytes, or more")

	referenceParser = jwt.NewParser(
		jwt.WithValidMethods([]string{"HS256"}), jwt.WithStrictDecoding(), jwt.WithExpirationRequired(),
		jwt.WithIssuer(localIssuer), jwt.WithAudience(testAudience), jwt.WithTimeFunc(testNow.Time),
	)
)

func getTestKey(*jwt.Token) (any, error) { return testKey, nil }

// tokenGenerator derives valid and invalid tokens from a seeded source.
type tokenGenerator struct {
	*rand.Rand
	t *testing.T
}

func (g tokenGenerator) pick[T any](choices ...T) T { return choices[g.IntN(len(choices))] }

// generateClaims returns valid claims.
func (g tokenGenerator) generateClaims() *claims {
	return &claims{
		Issuer:     localIssuer,
		Audience:   testAudience,
		Subject:    g.pick("", "shop:", `shop:<"\&>`, "shop:买家\u2028", strings.Repeat("?~", 60)) + fmt.Sprint(g.Int64()),
		ExpiresAt:  testNow.Time().Unix() + g.pick[int64](1, 2, 900, 1<<32),
		Role:       g.pick("", domain.RoleMerchant, domain.RoleAdmin),
		SessionID:  g.pick(0, domain.ID(g.Int64())),
		Generation: g.Int64N(3),
	}
}

func (g tokenGenerator) signClaims(payload *claims, method jwt.SigningMethod, key any) string {
	token, err := jwt.NewWithClaims(method, payload).SignedString(key)
	require.NoError(g.t, err)
	return token
}

// generateToken signs valid claims after modify has changed them.
func (g tokenGenerator) generateToken(modify func(*claims)) string {
	payload := g.generateClaims()
	modify(payload)
	return g.signClaims(payload, jwt.SigningMethodHS256, testKey)
}

func (g tokenGenerator) generateValidToken() string { return g.generateToken(func(*claims) {}) }

// signSegment returns a correctly signed token with encodedPayload, which may be malformed.
func (g tokenGenerator) signSegment(encodedPayload string) string {
	signature, err := jwt.SigningMethodHS256.Sign(localHeader+encodedPayload, testKey)
	require.NoError(g.t, err)
	return localHeader + encodedPayload + "." + base64.RawURLEncoding.EncodeToString(signature)
}

// signJSON returns a correctly signed token whose payload is one of payloads.
func (g tokenGenerator) signJSON(payloads ...string) string {
	return g.signSegment(base64.RawURLEncoding.EncodeToString([]byte(g.pick(payloads...))))
}

func (g tokenGenerator) insertText(token string, choices ...string) string {
	index := g.IntN(len(token) + 1)
	return token[:index] + g.pick(choices...) + token[index:]
}

func TestVerify_MatchesJWTParser(t *testing.T) {
	const tokensPerCase = 500
	const validMembers = `"iss":"seckill","aud":"api","sub":"7"`
	var g tokenGenerator
	verifier := newHS256Verifier(testKey)

	for _, testCase := range []struct {
		name     string
		valid    bool
		generate func() string
	}{
		{"valid", true, func() string { return g.generateValidToken() }},
		{"unusual JSON", true, func() string {
			return g.signJSON(
				` { "exp" : 1800000060 ,`+"\n"+validMembers+` } `,
				`{`+validMembers+`,"exp":1800000060,"unknown":[{}],"role":null}`,
				`{"\u0069ss":"\u0073eckill","aud":"api","sub":"\ud83d\ude00","exp":1800000060}`,
			)
		}},
		{"expired", false, func() string {
			return g.generateToken(func(c *claims) { c.ExpiresAt = g.pick(0, -1, testNow.Time().Unix()-g.Int64N(3)) })
		}},
		{"wrong audience", false, func() string {
			return g.generateToken(func(c *claims) { c.Audience = g.pick("", "demo", "api-refresh", "API") })
		}},
		{"wrong issuer", false, func() string {
			return g.generateToken(func(c *claims) { c.Issuer = g.pick("", "shop", "Seckill") })
		}},
		{"wrong key", false, func() string { return g.signClaims(g.generateClaims(), jwt.SigningMethodHS256, testKey[1:]) }},
		{"wrong algorithm", false, func() string { return g.signClaims(g.generateClaims(), jwt.SigningMethodHS512, testKey) }},
		{"unsigned", false, func() string {
			return g.signClaims(g.generateClaims(), jwt.SigningMethodNone, jwt.UnsafeAllowNoneSignatureType)
		}},
		{"flipped bit", false, func() string {
			token := []byte(g.generateValidToken())
			token[g.IntN(len(token))] ^= 1 << g.IntN(8)
			return string(token)
		}},
		{"truncated", false, func() string {
			token := g.generateValidToken()
			return token[:g.IntN(len(token))]
		}},
		{"inserted character", false, func() string { return g.insertText(g.generateValidToken(), ".", "=", " ", "\n", "\r", "A") }},
		{"suffix", false, func() string { return g.generateValidToken() + g.pick("=", ".", "\n", ".e30") }},
		{"non-zero trailing bits in signature", false, func() string {
			token := []byte(g.generateValidToken())
			token[len(token)-1]++
			return string(token)
		}},
		{"signed payload with invalid base64", false, func() string {
			payload := strings.Split(g.generateValidToken(), ".")[1]
			return g.signSegment(g.insertText(payload, "=", ".", "+", "/", " ", "\n", "\r"))
		}},
		{"signed payload with invalid claims", false, func() string {
			return g.signJSON(``, `null`, `[]`, `{}`, `{`+validMembers+`}`, `{`+validMembers+`,"exp":"1800000060"}`,
				`{`+validMembers+`,"exp":1800000060`, `{`+validMembers+`,"exp":1800000060}{}`,
				`{`+validMembers+`,"exp":1800000060,"sid":9}`)
		}},
	} {
		t.Run(testCase.name, func(t *testing.T) {
			g = tokenGenerator{Rand: rand.New(rand.NewPCG(1, 2)), t: t}
			for range tokensPerCase {
				token := testCase.generate()
				var expected claims
				_, referenceErr := referenceParser.ParseWithClaims(token, &expected, getTestKey)
				require.Equal(t, testCase.valid, referenceErr == nil, "jwt.Parser returned %v for %q", referenceErr, token)

				actual, err := verifier.verify(token, testAudience, testNow)

				if testCase.valid {
					require.NoError(t, err, "%q", token)
					assert.Equal(t, &expected, actual)
				} else {
					require.ErrorIs(t, err, ErrInvalid, "%q", token)
				}
			}
		})
	}
}

func BenchmarkVerify(b *testing.B) {
	actor := domain.Actor{ID: domain.NewID(testNow).String(), Role: domain.RoleBuyer, SessionID: domain.NewID(testNow)}
	token, err := NewSigner(string(testKey), false).SignAccessToken(actor, testNow, time.Minute)
	require.NoError(b, err)

	b.Run("hs256Verifier", func(b *testing.B) {
		b.ReportAllocs()
		verifier := newHS256Verifier(testKey)
		for b.Loop() {
			if _, err := verifier.verify(token, testAudience, testNow); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("jwt.Parser", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			if _, err := referenceParser.ParseWithClaims(token, &claims{}, getTestKey); err != nil {
				b.Fatal(err)
			}
		}
	})
}
