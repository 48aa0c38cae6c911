package middleware

import (
	"github.com/gin-gonic/gin"

	"seckill/internal/domain"
	"seckill/internal/handler/openapi"
)

// RequestInfo is the state that the middleware and the handler of one request share.
type RequestInfo struct {
	Operation *openapi.Operation
	// Actor is the authenticated caller, and is zero for a public operation.
	Actor domain.Actor
	// Body is the request body as it was sent, not yet validated. It is nil if the operation declares no body,
	// and must not be retained after the request, because its buffer is reused.
	Body []byte
}

// GetRequestInfo returns the RequestInfo of an API request. It is valid until the request's handler returns.
func GetRequestInfo(c *gin.Context) *RequestInfo { return &c.Writer.(*slotReleasingWriter).requestInfo }
