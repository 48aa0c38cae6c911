package middleware

import (
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/gin-contrib/cors"
	"github.com/gin-gonic/gin"

	"seckill/internal/handler/middleware/requestid"
)

const preflightMaxAge = 2 * time.Hour

// NewCORS returns middleware that allows browsers on origins to call the API.
//
// A request from another origin is served without CORS headers, and only its preflight is rejected. Behind a proxy that
// rewrites Host, the built-in storefront looks like another origin, but needs no preflight. No cookie authenticates a
// request, so a page on another origin gains nothing.
func NewCORS(origins []string) (gin.HandlerFunc, error) {
	policy := cors.Config{
		AllowOrigins: origins,
		AllowMethods: []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete},
		AllowHeaders: []string{
			"Authorization", "Content-Type", "Idempotency-Key", "If-Match", "If-None-Match", requestid.Header,
			"traceparent", "tracestate", "baggage",
		},
		ExposeHeaders: []string{"Retry-After", "ETag", "Content-Disposition", requestid.Header},
		MaxAge:        preflightMaxAge,
	}
	if err := policy.Validate(); err != nil {
		return nil, fmt.Errorf("validate CORS origins: %w", err)
	}
	applyPolicy := cors.New(policy)
	allowsAnyOrigin := slices.Contains(origins, "*")
	return func(c *gin.Context) {
		// A CDN must not serve a browser the response that it cached for a request without Origin.
		c.Header("Vary", "Origin")
		if allowsAnyOrigin || c.Request.Method == http.MethodOptions || slices.Contains(origins, c.GetHeader("Origin")) {
			applyPolicy(c)
		}
	}, nil
}
