package requestlog

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json/jsontext"
	"fmt"

	"seckill/internal/domain"
)

var errKeyReused = domain.NewError(domain.CodeConflict, "Idempotency-Key: this key was used with a different request body").
	WithReason(domain.ReasonIdempotencyKeyReused)

// NewIdempotency identifies a request. A key belongs to one caller and one URL path. Bodies that differ only in white
// space or in the order of their fields count as the same.
func (s *Service) NewIdempotency(actorID, path, key string, body []byte) *Idempotency {
	canonicalBody := jsontext.Value(bytes.Clone(body))
	_ = canonicalBody.Canonicalize(jsontext.CanonicalizeRawInts(false)) // invalid JSON stays as it is
	return &Idempotency{
		keyHash:     s.computeHash(fmt.Appendf(nil, "idempotency key %q %q %q", actorID, path, key)),
		requestHash: s.computeHash(append([]byte("idempotency body "), canonicalBody...)),
	}
}

func (s *Service) computeHash(data []byte) []byte {
	mac := hmac.New(sha256.New, s.HashSecret)
	mac.Write(data)
	return mac.Sum(nil)
}

// FindResponse returns the record of an earlier request with the same key, or nil if there was none. It returns a
// conflict error if that request had a different body.
func (s *Service) FindResponse(ctx context.Context, idempotency *Idempotency) (*domain.IdempotencyRecord, error) {
	record, err := s.IdempotencyRecords.GetRecord(ctx, idempotency.keyHash)
	switch {
	case domain.GetErrorCode(err) == domain.CodeNotFound:
		return nil, nil
	case err != nil:
		return nil, err
	case !hmac.Equal(record.RequestHash, idempotency.requestHash):
		return nil, errKeyReused
	}
	return &record, nil
}

// DeleteExpiredRecords deletes the idempotency records that are older than domain.IdempotencyRecordTTL.
func (s *Service) DeleteExpiredRecords(ctx context.Context) error {
	return s.IdempotencyRecords.DeleteExpired(ctx, s.Clock.Now())
}
