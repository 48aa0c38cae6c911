// Package requestlog stores what must commit together with a request's write: its action-log entry and its idempotency
// record. Middleware attaches a Request to the context, and the service calls RecordWrite inside its transaction.
package requestlog

import (
	"context"

	"seckill/internal/domain"
)

// Request describes an API request whose write is to be recorded.
type Request struct {
	ActorID     string
	OperationID string
	// IsLogged is true if the write gets an action-log entry.
	IsLogged bool
	// IdempotencyKey is empty if the request has none.
	IdempotencyKey string
	// Idempotency is set by the handler of a request that has a key, once it has validated the body.
	Idempotency *Idempotency
}

// Idempotency identifies a request by its Idempotency-Key and its body.
type Idempotency struct {
	keyHash, requestHash []byte
	// EncodeResponse returns the response for the result that the service passes to RecordWrite.
	EncodeResponse func(result any) (status int, body []byte, err error)
	// ComputeVersion returns the version of that result, or an empty one if its response has no ETag.
	ComputeVersion func(result any) domain.Version
}

type requestKey struct{}

// WithRequest returns a context that carries request.
func WithRequest(ctx context.Context, request *Request) context.Context {
	return context.WithValue(ctx, requestKey{}, request)
}

// FindRequest returns the request that ctx carries, or nil.
func FindRequest(ctx context.Context) *Request {
	request, _ := ctx.Value(requestKey{}).(*Request)
	return request
}
