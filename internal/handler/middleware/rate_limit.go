package middleware

import (
	"time"

	"github.com/gin-gonic/gin"

	"seckill/internal/domain"
	"seckill/internal/handler/openapi"
)

// RateLimiter counts requests, either in Redis for all nodes or in the memory of one node.
type RateLimiter interface {
	// CheckRateLimit counts one request, and returns an error if caller has sent more than maxCount within window.
	CheckRateLimit(operation, caller string, maxCount int, window time.Duration) error
}

// newRateLimitCheck enforces operation.RateLimit per actor or, for a public operation, per client address.
func newRateLimitCheck(operation *openapi.Operation, limiter RateLimiter) requestCheck {
	maxCount := operation.RateLimit.MaxCount
	window := time.Duration(operation.RateLimit.WindowSeconds) * time.Second
	return func(c *gin.Context, actor domain.Actor) error {
		caller := actor.ID
		if !operation.RequiresAuth {
			caller = GetClientAddress(c)
		}
		return limiter.CheckRateLimit(operation.ID, caller, maxCount, window)
	}
}
