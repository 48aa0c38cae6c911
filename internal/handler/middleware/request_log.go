package middleware

import (
	"github.com/gin-gonic/gin"

	"seckill/internal/domain"
	"seckill/internal/handler/openapi"
	"seckill/internal/handler/response"
	"seckill/internal/service/requestlog"
)

const maxIdempotencyKeyBytes = 255

// newRequestLogMiddleware attaches a requestlog.Request to the context, so that the service stores the action-log entry
// and the idempotency record in the transaction of its write.
func newRequestLogMiddleware(operation *openapi.Operation, service *requestlog.Service) gin.HandlerFunc {
	return func(c *gin.Context) {
		request := &requestlog.Request{ActorID: GetRequestInfo(c).Actor.ID, OperationID: operation.ID, IsLogged: operation.IsLogged}
		if operation.AcceptsIdempotencyKey {
			request.IdempotencyKey = c.GetHeader(openapi.IdempotencyKeyHeader)
		}
		if len(request.IdempotencyKey) > maxIdempotencyKeyBytes {
			err := domain.NewValidationError(openapi.IdempotencyKeyHeader, "must be at most %d bytes", maxIdempotencyKeyBytes)
			response.WriteError(c, err.WithLimit(domain.ReasonTooLong, maxIdempotencyKeyBytes))
			return
		}
		if request.IsLogged || request.IdempotencyKey != "" {
			c.Request = c.Request.WithContext(requestlog.WithRequest(c.Request.Context(), request))
		}
	}
}
