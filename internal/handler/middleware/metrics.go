package middleware

import (
	"log/slog"
	"time"

	"github.com/gin-gonic/gin"

	"seckill/internal/handler/middleware/requestid"
	"seckill/internal/handler/openapi"
	"seckill/internal/metrics"
)

// newMetricsMiddleware records the duration of each request, and logs the request at debug level. It precedes
// load shedding, so that every request in metrics.APIErrors is also in the request count that alerts divide it by.
func newMetricsMiddleware(operation *openapi.Operation) gin.HandlerFunc {
	histogram := metrics.RequestDuration.WithLabelValues(operation.ID)
	return func(c *gin.Context) {
		startedAt := time.Now()
		c.Next()
		duration := time.Since(startedAt)
		histogram.Observe(duration.Seconds())

		ctx := c.Request.Context()
		if slog.Default().Enabled(ctx, slog.LevelDebug) {
			slog.DebugContext(ctx, "request",
				"request", requestid.Assign(c), "operation", operation.ID, "status", c.Writer.Status(), "duration", duration)
		}
	}
}
