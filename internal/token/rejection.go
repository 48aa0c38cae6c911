package token

import (
	"log/slog"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"seckill/internal/domain"
)

// The causes for which an external token is rejected. Their details reveal neither a setting nor a claim.
var (
	errMalformed   = newRejection("is not a well-formed JWT")
	errAlgorithm   = newRejection("must have an RSA, ECDSA or EdDSA signature")
	errUnknownKey  = newRejection("has a kid and alg that match no key of the identity provider")
	errSignature   = newRejection("has an invalid signature")
	errIssuer      = newRejection("has an iss claim other than the configured issuer")
	errAudience    = newRejection("has an aud or client_id claim other than the configured audience")
	errNoExpiry    = newRejection("has no exp claim")
	errExpired     = newRejection("has expired")
	errNotYetValid = newRejection("has an nbf claim in the future")
	errSubject     = newRejection("must have a sub claim that is an integer or 1 to 128 bytes of text")
	errAnonymous   = newRejection("belongs to an anonymous user; log in to the shop first")

	errKeysUnavailable = domain.NewError(domain.CodeUnavailable, "the identity provider's keys are unavailable; retry shortly")
)

func newRejection(cause string) *domain.Error {
	return domain.NewError(domain.CodeUnauthorized, "the token %s", cause)
}

const rejectionLogInterval = 10 * time.Second

// rejectionLog logs each cause at most once per rejectionLogInterval, so that a frequent cause cannot hide a rare one.
type rejectionLog struct {
	limiters sync.Map // *rate.Sometimes by cause
}

// reportRejection logs cause with attributes, which must not contain the token, and returns cause.
func (l *rejectionLog) reportRejection(cause *domain.Error, attributes ...any) error {
	limiter, _ := l.limiters.LoadOrStore(cause, &rate.Sometimes{Interval: rejectionLogInterval})
	limiter.(*rate.Sometimes).Do(func() { slog.With("cause", cause.Detail).Warn("single sign-on token rejected", attributes...) })
	return cause
}
