package token

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json/v2"
	"hash"
	"strings"
	"sync"

	"seckill/internal/domain"
)

var (
	segmentEncoding = base64.RawURLEncoding.Strict()
	// localHeader is the prefix of every local token. Comparing it pins the algorithm without parsing the header.
	localHeader = segmentEncoding.EncodeToString([]byte(`{"alg":"HS256","typ":"JWT"}`)) + "."
)

// HasLocalHeader reports whether token starts with the JWT header that Signer writes.
func HasLocalHeader(token string) bool { return strings.HasPrefix(token, localHeader) }

// hs256Verifier verifies local tokens. It runs on every authenticated request, and replaces jwt.Parser there because
// it reuses keyed HMAC state and skips the header: BenchmarkVerify compares the two, and
// TestVerify_MatchesJWTParser checks that they agree.
type hs256Verifier struct {
	states sync.Pool // of *hmacState
}

// hmacState is a keyed hash and the buffers of one verification.
type hmacState struct {
	mac            hash.Hash
	digest         [sha256.Size]byte
	token, segment []byte
}

func newHS256Verifier(key []byte) *hs256Verifier {
	return &hs256Verifier{states: sync.Pool{New: func() any { return &hmacState{mac: hmac.New(sha256.New, key)} }}}
}

// verify returns the claims of token, or ErrInvalid unless it is correctly signed, for audience, and unexpired at now.
func (v *hs256Verifier) verify(token, audience string, now domain.Timestamp) (*claims, error) {
	signingInput, _, found := strings.CutLast(token, ".")
	if !found || !HasLocalHeader(signingInput) {
		return nil, ErrInvalid
	}
	// The base64 decoder skips line breaks, even in strict mode.
	if strings.Contains(signingInput, "\n") || strings.Contains(signingInput, "\r") {
		return nil, ErrInvalid
	}
	state := v.states.Get().(*hmacState)
	defer v.states.Put(state)
	state.token = append(state.token[:0], token...)
	signed, signature := state.token[:len(signingInput)], state.token[len(signingInput)+len("."):]
	if !state.matchesSignature(signed, signature) {
		return nil, ErrInvalid
	}
	decoded, err := state.decodeClaims(signed[len(localHeader):])
	if err != nil {
		return nil, ErrInvalid
	}
	if decoded.Issuer != localIssuer || decoded.Audience != audience || decoded.Subject == "" {
		return nil, ErrInvalid
	}
	if decoded.ExpiresAt <= now.Time().Unix() {
		return nil, ErrInvalid
	}
	return decoded, nil
}

// matchesSignature compares in constant time, and in encoded form, so that a signature has one valid encoding.
func (s *hmacState) matchesSignature(signingInput, encodedSignature []byte) bool {
	s.mac.Reset()
	s.mac.Write(signingInput)
	s.segment = segmentEncoding.AppendEncode(s.segment[:0], s.mac.Sum(s.digest[:0]))
	return hmac.Equal(s.segment, encodedSignature)
}

func (s *hmacState) decodeClaims(encodedPayload []byte) (*claims, error) {
	payload, err := segmentEncoding.AppendDecode(s.segment[:0], encodedPayload)
	if err != nil {
		return nil, err
	}
	s.segment = payload
	if scanned, ok := scanAccessClaims(string(payload)); ok {
		return &scanned, nil
	}
	var decoded claims
	err = json.Unmarshal(payload, &decoded)
	return &decoded, err
}
