package token_test

import (
	"maps"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/internal/domain"
	"seckill/internal/token"
)

const (
	secret                  = "a secret of thirty-two bytes, or more"
	now    domain.Timestamp = 1_800_000_000_000
)

var signer = token.NewSigner(secret, false)

func TestVerifyAccessToken_ReturnsActorUntilExpiry(t *testing.T) {
	actor := domain.Actor{ID: "7", Role: domain.RoleMerchant, SessionID: 9}
	access, err := signer.SignAccessToken(actor, now, time.Minute)
	require.NoError(t, err)

	verified, err := signer.VerifyAccessToken(access, now.Add(59*time.Second))
	require.NoError(t, err)
	assert.Equal(t, actor, verified)
	_, err = signer.VerifyAccessToken(access, now.Add(time.Minute))
	assert.ErrorIs(t, err, token.ErrInvalid)
	_, err = token.NewSigner(secret, true).VerifyAccessToken(access, now)
	assert.ErrorIs(t, err, token.ErrInvalid, "a demo node must reject a production token")
}

func TestSigner_RejectsTokenOfOtherKind(t *testing.T) {
	access, err := signer.SignAccessToken(domain.Actor{ID: "7", Role: domain.RoleBuyer, SessionID: 9}, now, time.Minute)
	require.NoError(t, err)
	refresh, err := signer.SignRefreshToken(domain.Session{ID: 9, UserID: 7, RefreshedAt: now})
	require.NoError(t, err)
	_, _, err = signer.VerifyRefreshToken(refresh, now)
	require.NoError(t, err)

	_, err = signer.VerifyAccessToken(refresh, now)
	assert.ErrorIs(t, err, token.ErrInvalid)
	_, _, err = signer.VerifyRefreshToken(access, now)
	assert.ErrorIs(t, err, token.ErrInvalid)
}

func TestVerifyAccessToken_RejectsInvalidToken(t *testing.T) {
	signToken := func(method jwt.SigningMethod, key any, overrides jwt.MapClaims) string {
		claims := jwt.MapClaims{"iss": "seckill", "aud": "api", "sub": "7", "exp": now.Time().Unix() + 60}
		maps.Copy(claims, overrides)
		maps.DeleteFunc(claims, func(_ string, value any) bool { return value == nil })
		signed, err := jwt.NewWithClaims(method, claims).SignedString(key)
		require.NoError(t, err)
		return signed
	}
	signWithClaims := func(overrides jwt.MapClaims) string {
		return signToken(jwt.SigningMethodHS256, []byte(secret), overrides)
	}
	validToken := signWithClaims(nil)
	_, err := signer.VerifyAccessToken(validToken, now)
	require.NoError(t, err)

	for name, text := range map[string]string{
		"alg none":       signToken(jwt.SigningMethodNone, jwt.UnsafeAllowNoneSignatureType, nil),
		"another method": signToken(jwt.SigningMethodHS512, []byte(secret), nil),
		"another secret": signToken(jwt.SigningMethodHS256, []byte("another"), nil),
		"wrong audience": signWithClaims(jwt.MapClaims{"aud": "shop"}),
		"wrong issuer":   signWithClaims(jwt.MapClaims{"iss": "shop"}),
		"no expiry":      signWithClaims(jwt.MapClaims{"exp": nil}),
		"no subject":     signWithClaims(jwt.MapClaims{"sub": nil}),
	} {
		_, err := signer.VerifyAccessToken(text, now)
		assert.ErrorIs(t, err, token.ErrInvalid, name)
	}
	for length := range len(validToken) {
		_, err := signer.VerifyAccessToken(validToken[:length], now)
		assert.ErrorIs(t, err, token.ErrInvalid, "truncated to %d bytes", length)
	}
}

func TestSigner_MatchesReleasedTokens(t *testing.T) {
	// Release 4dda09c signed these tokens with secret.
	const (
		header        = "eyJhbGciOiJIUzI1NiIsInR5cCI6IkpXVCJ9."
		merchantToken = header +
			"eyJpc3MiOiJzZWNraWxsIiwiYXVkIjoiYXBpIiwic3ViIjoiNyIsImV4cCI6MTgwMDAwMDA2MCwicm9sZSI6Im1lcmNoYW50Iiwic2lkIjoiOSJ9." +
			"YzcTr--bVxIITwGqz8HiIgmvbDdCVgYRnSHL7ZV5Eh4"
		buyerToken = header +
			"eyJpc3MiOiJzZWNraWxsIiwiYXVkIjoiYXBpIiwic3ViIjoic2hvcDo8YSZiPsOpIiwiZXhwIjoxODAwMDAwMDYwfQ." +
			"222lIsJQIQ1dVgc8KsZXFiVuwz9XyFx_K-trOvvh7tI"
		refreshToken = header +
			"eyJpc3MiOiJzZWNraWxsIiwiYXVkIjoiYXBpLXJlZnJlc2giLCJzdWIiOiI3IiwiZXhwIjoxODAyNTkyMDAwLCJzaWQiOiI5IiwiZ2VuIjozfQ." +
			"7mtfDZwtehrUqG_iJ20pR_1DMk1xUchsLijea-08MmY"
	)
	merchant := domain.Actor{ID: "7", Role: domain.RoleMerchant, SessionID: 9}
	session := domain.Session{ID: 9, UserID: 7, Generation: 3, RefreshedAt: now}

	t.Run("verifies them", func(t *testing.T) {
		for accessToken, expected := range map[string]domain.Actor{
			merchantToken: merchant,
			buyerToken:    {ID: "shop:<a&b>é", Role: domain.RoleBuyer},
		} {
			actor, err := signer.VerifyAccessToken(accessToken, now)
			require.NoError(t, err)
			assert.Equal(t, expected, actor)
		}
		sessionID, generation, err := signer.VerifyRefreshToken(refreshToken, now)
		require.NoError(t, err)
		assert.Equal(t, session.ID, sessionID)
		assert.Equal(t, session.Generation, generation)
	})

	t.Run("signs the same bytes", func(t *testing.T) {
		signed, err := signer.SignAccessToken(merchant, now, time.Minute)
		require.NoError(t, err)
		assert.Equal(t, merchantToken, signed)
		signed, err = signer.SignRefreshToken(session)
		require.NoError(t, err)
		assert.Equal(t, refreshToken, signed)
	})
}
