package domain

import (
	"math"
	"time"
)

// Session is one login. Each refresh increments Generation.
type Session struct {
	ID          ID
	UserID      ID
	Generation  int64
	RefreshedAt Timestamp
}

// refreshGracePeriod is how long a refresh can be repeated, in case its response was lost.
const refreshGracePeriod = 5 * time.Minute

// Rotate advances the session for a refresh token of generation. It reports false for a superseded token, whose use
// indicates that the token was stolen.
func (s *Session) Rotate(generation int64, now Timestamp) bool {
	if generation == s.Generation {
		s.Generation++
		s.RefreshedAt = now
		return true
	}
	return generation == s.Generation-1 && now.Sub(s.RefreshedAt) <= refreshGracePeriod
}

// The lifetimes of tokens.
const (
	AccessTokenTTL  = 15 * time.Minute
	BuyerTokenTTL   = 2 * time.Hour
	RefreshTokenTTL = 30 * 24 * time.Hour
)

// TokenPair holds the tokens of a session and their user.
type TokenPair struct {
	AccessToken, RefreshToken string
	User                      User
}

// Revocation invalidates the tokens of a session or of a banned buyer until EndsAt.
type Revocation struct {
	Subject   string
	EndsAt    Timestamp
	ChangedAt Timestamp
}

// BanEndsAt is the Revocation.EndsAt of a ban.
const BanEndsAt Timestamp = math.MaxInt64

// FormatSessionSubject returns the Revocation.Subject of a session. The subject of a ban is the buyer id.
func FormatSessionSubject(sessionID ID) string { return "session:" + sessionID.String() }
